// Checks and times whole solves of one matrix, from a guess of zero to the default tolerance.
#pragma once

#include <optional>

#include "bench/direct.hpp"

namespace spgpu::bench {

struct SolveCase {
  std::string method;
  std::string preconditioner;
  int columns = 1;
};

struct SolveTimes {
  double setup = 0;  ///< Creating the matrix from CSR on the device, and the solver.
  double total =
      0;  ///< That and the first solve, which also makes the solver's vectors and graphs.
  double solve = 0;  ///< Any later one.
};

struct SolveResult : SolveCase {
  SolveTimes microseconds{};
  /// Those of a block's slowest column, or else those of all columns together.
  int64_t iterations = 0;
  spgpuSolverStop_t stop = SPGPU_STOP_CONVERGED;
  double residual = 0;   ///< The worst relative one, as the host finds it,
  bool correct = false;  ///< and whether that is what the solver reported.
  /// Some of the first column's iterations, with the method's estimates of the relative residual.
  std::vector<std::pair<int64_t, double>> history{};
  /// Giving an updatable matrix new values, and refreshing the preconditioner, if there is one.
  std::optional<double> newValuesMicroseconds{};
  int64_t csrBytes = 0;
  int64_t peakBytes = 0;  ///< During the set-up, with the matrix.
  client::Facts facts{};
  /// For an iteration of CG made of cuSPARSE and cuBLAS calls.
  std::optional<double> peerWithHostScalars{};
  std::optional<double> peerInGraph{};
  std::optional<DirectResult> direct{};
};

class SolveListener {
 public:
  virtual ~SolveListener() = default;
  virtual void measured(const SolveResult& result) = 0;
  virtual void refused(const SolveCase& solve, const std::string& reason) = 0;
};

/// The matrices that show the solvers on this device when none is named.
std::vector<std::string> solverSuiteNames(const Queue& queue);

/// Each method with each preconditioner and count of columns. An empty list stands for those that
/// suit the matrix.
std::vector<SolveCase> solveCasesFor(const Csr& matrix, const std::vector<std::string>& methods,
                                     const std::vector<std::string>& preconditioners,
                                     const std::vector<int>& columns);

/// A matrix, and how to create it.
struct SolveSubject {
  const client::Handle& handle;
  const client::UploadedCsr& workload;
  const std::string& options;
  const client::Geometry& geometry;
};

/// `b` is for the cases of one column.
void measureSolves(const SolveSubject& subject, HostArray b, const std::vector<SolveCase>& cases,
                   bool withPeer, SolveListener& listener);

}  // namespace spgpu::bench
