// The measurements in a benchmark's JSON, whatever their kind, and what they add up to.
#pragma once

#include <optional>

#include "cli/report/text.hpp"

namespace spgpu::cli {

/// "A^T X, 8 row-major", of a record in the list `results`.
std::string describeProduct(const Json& result);
/// "4,000,000 × 8", of a record in the list `operations`.
std::string describeSizes(const Json& operation);

/// One that a run of release 1.0 lacks.
Json laterList(const Json& document, const char* name);

/// "cg, jacobi", of a record in `solves`, or of a solve in `skipped`.
std::string describeSolver(const Json& solve);
/// Why a record in `solves` is no solution; empty if it is one.
std::string failureOf(const Json& solve);
/// What a record in `skipped` has left out: a format or a solver.
std::string describeSkipped(const Json& skipped);

/// Of a record in the list `errors`. It names the matrix once.
std::string describeError(const Json& error);

/// None for a key that is absent or null. A peer's record stands for its time.
std::optional<double> numberIn(const Json& record, const char* key);

/// Another's time over ours.
struct Ratios {
  std::optional<double> floor;
  std::optional<double> peer;      ///< cuSPARSE in CSR, or cuBLAS.
  std::optional<double> bestPeer;  ///< In the best of its ways.
};

struct Timing {
  std::string subject;  ///< A matrix, or sizes.
  std::string call;
  std::string type;
  std::string format;  ///< Empty without a sparse product.
  double microseconds = 0;
  bool correct = false;
  Ratios ratios;
  bool isIteration = false;  ///< Of a solve, rather than a call.
};
std::vector<Timing> timingsIn(const Json& document);

/// Those in `auto`, which is what users get, and those with no format. All, if none is in `auto`.
std::vector<Timing> withoutForcedFormats(std::vector<Timing> timings);

/// In the order in which the keys first come.
template <class Key>
std::vector<std::vector<Timing>> groupBy(const std::vector<Timing>& timings, const Key& key) {
  std::vector<std::vector<Timing>> groups;
  std::map<decltype(key(Timing{})), size_t> places;
  for (const Timing& timing : timings) {
    const auto [place, isNew] = places.try_emplace(key(timing), groups.size());
    if (isNew) groups.emplace_back();
    groups[place->second].push_back(timing);
  }
  return groups;
}

/// Geometric, of the results that passed their check.
Ratios meansOf(const std::vector<Timing>& timings);

/// The words of the closing table, its heading first, and a line for each loss.
struct Summary {
  explicit Summary(const Json& document);

  static constexpr size_t textColumns = 3;  ///< The others hold numbers.
  std::vector<std::vector<std::string>> means;
  std::string verdict;
  std::vector<std::string> losses;
};

/// "1.64×" and "93%"; "-" for none.
std::string asRatio(std::optional<double> ratio);
std::string asShare(std::optional<double> ratio);
/// Of a record: "12.34" for a time in microseconds, and "9.1e-09" for its residual.
std::string asMilliseconds(const Json& record, const char* key);
std::string asResidual(const Json& solve);

}  // namespace spgpu::cli
