#include "bench/factors.hpp"

#include <cfloat>
#include <map>

#include "bench/peers/peer_ilu.hpp"
#include "bench/timer.hpp"
#include "client/system.hpp"
#include "engine/options.hpp"
#include "interfaces/calls.hpp"
#include "runtime/error.hpp"
#include "runtime/hash.hpp"

namespace spgpu::bench {
namespace {

/// (L·U)⁻¹·b as the textbook has it, in double precision on one thread. Each entry first moves up
/// or down by `noise` of itself.
template <class T>
std::vector<DoubleOf<T>> solveOnHost(const client::UploadedCsr& workload, const HostArray& b,
                                     double noise) {
  using Number = DoubleOf<T>;
  const PatternView& a = workload.host;
  std::vector<Number> values(a.entries);
  std::vector<Number> x(a.rows);
  std::vector<int64_t> diagonals(a.rows);
  std::vector<int64_t> entryIn(a.rows, -1);  // The latest in each column.
  for (int row = 0; row < a.rows; ++row) {
    const int64_t first = a.offsets[row];
    for (int64_t entry = first; entry < a.offsets[row + 1]; ++entry) {
      values[entry] = scaled(convert<Number>(elementsOf<T>(workload.hostValues)[entry]),
                             scramble(entry) % 2 == 0 ? 1 + noise : 1 - noise);
      entryIn[a.columns[entry]] = entry;
    }
    diagonals[row] = entryIn[row];
    require(diagonals[row] >= first, "row ", row,
            " has no entry on the diagonal, so ILU(0) is not timed");
    x[row] = convert<Number>(b[row]);
    for (int64_t entry = first; entry < diagonals[row]; ++entry) {
      const int source = a.columns[entry];
      const Number factor = -divide(values[entry], values[diagonals[source]]);
      for (int64_t term = diagonals[source] + 1; term < a.offsets[source + 1]; ++term) {
        const int64_t target = entryIn[a.columns[term]];
        if (target >= first) values[target] = multiplyAdd(factor, values[term], values[target]);
      }
      x[row] = multiplyAdd(factor, x[source], x[row]);
    }
  }
  for (int row = a.rows - 1; row >= 0; --row) {
    for (int64_t entry = diagonals[row] + 1; entry < a.offsets[row + 1]; ++entry)
      x[row] = multiplyAdd(-values[entry], x[a.columns[entry]], x[row]);
    x[row] = divide(x[row], values[diagonals[row]]);
  }
  return x;
}

/// Columns of ones, and room for their solutions.
class FactorOperands {
 public:
  FactorOperands(const client::UploadedCsr& workload, bool singleStorage)
      : b(workload.queue,
          int64_t{FactorResult::blockColumns} * workload.host.rows * sizeOf(workload.type)),
        x(workload.queue, b.size()),
        queue_(workload.queue),
        ones_(client::onesFor(workload)) {
    for (int64_t top = 0; top < b.size(); top += ones_.values.size())
      copyBytes(queue_, b.data() + top, ones_.values.data(), ones_.values.size());
    const auto reference = [&](double noise) {
      std::vector<ComplexDouble> solution;
      withType(workload.type, [&](auto zero) {
        for (const auto value : solveOnHost<decltype(zero)>(workload, ones_, noise))
          solution.push_back(convert<ComplexDouble>(value));
      });
      return solution;
    };
    expected_ = reference(0);
    // Factors can be very ill-conditioned, so see how far rounding the entries moves the solution.
    const double epsilon = epsilonOfType(singleStorage ? singleOf(workload.type) : workload.type);
    tolerance_ = lesser(1000 * (epsilon + errorOf(reference(epsilon))), 0.01);
  }

  /// Whether the work leaves the solution in that column.
  [[nodiscard]] bool areSolvedBy(const Work& work, int column) const {
    fillBytes(queue_, x.data(), 0xff, x.size());
    work();
    const HostArray found = HostArray::zeros(ones_.rows, 1, ones_.type, "the solution");
    copyBytes(queue_, found.values.data(), x.data() + column * found.values.size(),
              found.values.size());
    return errorOf(found) <= tolerance_;
  }

  Bytes b;
  Bytes x;

 private:
  template <class Vector>
  [[nodiscard]] double errorOf(const Vector& found) const {
    double error = 0;
    double size = DBL_MIN;
    for (int row = 0; row < ones_.rows; ++row) {
      error = addSquare(found[row] + -expected_[row], error);
      size = addSquare(expected_[row], size);
    }
    return std::sqrt(error / size);
  }

  Queue queue_;
  HostArray ones_;
  std::vector<ComplexDouble> expected_;
  double tolerance_;
};

/// The solves and the set-up each get the better of cuSPARSE's two policies.
std::optional<PeerTime> timePeer(const client::UploadedCsr& workload,
                                 const FactorOperands& operands) {
  std::optional<PeerTime> best;
  for (const bool usesLevels : {true, false}) {
    PeerIlu peer(workload, elementsOf<double>(operands.b), elementsOf<double>(operands.x),
                 usesLevels);
    const double setup = timeRuns(
        workload.queue, [&] { peer.reset(); }, [&] { peer.setUp(); });
    const Work solve = [&] { peer.solve(); };
    if (!operands.areSolvedBy(solve, 0)) continue;
    const PeerTime own{"spsv", timeRepeated(workload.queue, solve), setup};
    best = {own.algorithm, lesser(own.microseconds, best.value_or(own).microseconds),
            lesser(setup, best.value_or(own).setupMicroseconds)};
  }
  return best;
}

}  // namespace

FactorResult measureFactors(const client::Handle& handle, const client::UploadedCsr& workload,
                            const std::string& matrixOptions, bool withPeer) {
  const int rows = workload.host.rows;
  const FactorOperands operands(workload, parseMatrixOptions(matrixOptions).singleStorage);
  client::OwnedPreconditioner factors;
  FactorResult result;
  result.setupMicroseconds = timeRuns(
      workload.queue, [&] { factors.reset(); },
      [&] {
        factors = client::createPreconditioner(handle, workload.create(handle, matrixOptions).get(),
                                               "preconditioner=ilu");
      });
  const client::Facts list = client::factsOf(factors.get());
  const std::map<std::string, std::string> facts(list.begin(), list.end());
  require(facts.at("shift") == "0", "its ILU(0) needs a shift, and is not timed");
  result.levels = std::stoi(facts.at("factor-levels"));
  result.bytes = std::stoll(facts.at("bytes"));
  result.csrBytes = workload.csrBytes();

  const auto solving = [&](int count) -> Work {
    return [&, count] {
      client::check(client::withCalls(workload.type, [&](auto calls) {
        return calls.precondition(handle, factors.get(), SPGPU_OP_N, count,
                                  client::Untyped{operands.b.data()}, rows,
                                  client::Untyped{operands.x.data()}, rows);
      }));
    };
  };
  constexpr int many = FactorResult::blockColumns;
  result.correct =
      operands.areSolvedBy(solving(1), 0) && operands.areSolvedBy(solving(many), many - 1);
  result.microseconds = timeRepeated(workload.queue, solving(1));
  result.blockMicroseconds = timeRepeated(workload.queue, solving(many));
  if (withPeer && workload.type == Type::realDouble && !workload.wideOffsets && rows > 0)
    result.peer = timePeer(workload, operands);
  return result;
}

}  // namespace spgpu::bench
