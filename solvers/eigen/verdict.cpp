#include "solvers/eigen/verdict.hpp"

#include <algorithm>

namespace spgpu::solvers {
namespace {

/// In units of epsilon, and of the terms that make up a residual.
struct VerdictPolicy {
  static constexpr double noise = 32;
  static constexpr double zero = 2;
};

/// The square of the residual over the gap to the values beyond the block (Kato and Temple).
double errorOf(const PairResult& pair, const std::vector<PairResult>& pairs) {
  double gap = pair.residual;
  for (const PairResult& other : pairs)
    gap = greater(gap, other.value - 2 * other.residual - pair.value);
  return pair.blur + (gap > 0 ? pair.residual / gap * pair.residual : 0);
}

/// How many of the first values are 0, beside a later one that is far larger.
size_t countZeros(const std::vector<PairResult>& pairs, Type type) {
  if (areAllZeros(pairs, type)) return pairs.size();
  double reach = 0;
  size_t zeros = 0;
  for (size_t index = 0; index + 1 < pairs.size(); ++index) {
    const PairResult& pair = pairs[index];
    if (greater(std::fabs(pair.value), pair.residual) > pair.noise) {
      if (pair.value > 0) break;
      continue;
    }
    reach = greater(reach, std::fabs(pair.value) + errorOf(pair, pairs));
    const PairResult& next = pairs[index + 1];
    if (reach <= mostAcceptedError(type) * (next.value - errorOf(next, pairs))) zeros = index + 1;
  }
  return zeros;
}

}  // namespace

double noiseOf(double scale, Type type) {
  return VerdictPolicy::noise * epsilonOfType(type) * scale;
}

double toleranceFor(const PairResult& pair, const EigenOptions& options) {
  return greater(options.relativeTolerance * std::fabs(pair.value), options.absoluteTolerance);
}

void judgePairs(std::vector<PairResult>& pairs, const EigenOptions& options, Type type) {
  const size_t zeros = countZeros(pairs, type);
  for (size_t index = 0; index < pairs.size(); ++index) {
    PairResult& pair = pairs[index];
    const double size = std::fabs(pair.value);
    const bool isZero = index < zeros && size <= pair.noise;
    const bool isRight = isZero || errorOf(pair, pairs) <= mostAcceptedError(type) * size;
    pair.relativeResidual =
        pair.residual > 0 ? pair.residual / (isZero || size == 0 ? pair.scale : size) : 0;
    pair.outcome =
        pair.residual <= toleranceFor(pair, options) || (pair.residual <= pair.noise && isRight)
            ? Outcome::converged
            : Outcome::running;
  }
}

bool areAllZeros(const std::vector<PairResult>& pairs, Type type) {
  return std::all_of(pairs.begin(), pairs.end(), [&](const PairResult& pair) {
    return std::fabs(pair.value) <= VerdictPolicy::zero * epsilonOfType(type) * pair.scale;
  });
}

}  // namespace spgpu::solvers
