// The one seam between a solver and the processes among which its rows are divided.
#pragma once

#include <exception>
#include <memory>
#include <string>

#include "runtime/buffer.hpp"
#include "runtime/error.hpp"
#include "runtime/scalar.hpp"

namespace spgpu::solvers {

class Halo;

/// A failure that all ranks have been told of.
class SharedFailure : public Error {
 public:
  using Error::Error;
};

/// All ranks make the same calls in the same order, since every decision of a solver rests on what
/// these return.
class Ranks {
 public:
  virtual ~Ranks() = default;
  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  /// The global reduction. Replaces numbers on the queue's device by their sums over all ranks, in
  /// the queue's order.
  virtual void sum(const Queue& queue, Type type, void* numbers, int64_t count) = 0;
  /// Whether it holds on any rank. It counts as an agreement.
  virtual bool any(bool holds) = 0;
  /// Throws a SharedFailure on all ranks if one has a failure, or if their terms differ.
  virtual void agree(const std::exception_ptr& failure, const std::string& terms) = 0;

  // The next two serve set-ups. Each begins with an agreement, where a rank that has failed on the
  // way there tells the others.

  /// Sends a message to each rank, and returns those from each.
  virtual std::vector<std::string> exchange(const std::vector<std::string_view>& messages) = 0;
  /// For ghosts in ascending order. `bounds` says where each rank's share starts.
  virtual std::unique_ptr<Halo> planHalo(const Queue& queue, Type type,
                                         const std::vector<int64_t>& bounds,
                                         const std::vector<int64_t>& ghosts) = 0;

  int64_t firstRow = 0;  ///< This rank's, among those of all.

  static constexpr int mostTotals = 3;
  /// Room on the device for the sums of one pass.
  double* totals(const Queue& queue) {
    if (totals_.size() == 0) totals_ = Buffer<double>::filled(queue, mostTotals, 0);
    return totals_.data();
  }

 private:
  Buffer<double> totals_;
};

// For these two, null stands for a single process.

inline bool onAnyRank(Ranks* ranks, bool holds) {
  return ranks != nullptr ? ranks->any(holds) : holds;
}

/// For work that can fail on some ranks alone, and waits for others only after an agreement. It may
/// return terms: words for whatever must be the same on all.
template <class Work>
void collectively(Ranks* ranks, const Work& work) {
  if (ranks == nullptr) return static_cast<void>(work());
  std::exception_ptr failure;
  std::string terms;
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
    } else {
      terms = work();
    }
  } catch (const SharedFailure&) {
    throw;
  } catch (...) {
    failure = std::current_exception();
  }
  ranks->agree(failure, terms);
}

}  // namespace spgpu::solvers
