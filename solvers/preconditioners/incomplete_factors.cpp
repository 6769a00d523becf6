#include "solvers/preconditioners/incomplete_factors.hpp"

#include "algebra/fill.hpp"
#include "algebra/sum.hpp"
#include "solvers/core/preconditioner.hpp"

namespace spgpu::solvers {
namespace {

/// After Manteuffel (1980). A shift that makes the matrix diagonally dominant cannot fail.
struct ShiftPolicy {
  static constexpr double first = 1e-3;
  static constexpr double growth = 4;
  static constexpr double last = 1e10;
};

std::optional<Pattern> findFill(const Queue& queue, const PatternView& a, Type type,
                                const FactorOptions& options) {
  constexpr int64_t alwaysGranted = 100'000;
  const Phase phase("fill");
  std::optional<int64_t> mostEntries;
  if (options.mostGrowth) mostEntries = *options.mostGrowth * a.entries + alwaysGranted;
  return patternWithFill(queue, a, options.fill, workTypeOf(type), mostEntries);
}

}  // namespace

const OptionTable<FactorOptions>& factorOptionTable() {
  static const OptionTable<FactorOptions> table({
      wholeOption("fill", &FactorOptions::fill, 0, 1000, "The levels of fill"),
      wholeOption("sweeps", &FactorOptions::jacobiSweeps, 0, 1000,
                  "The Jacobi sweeps for a triangle (0 solves it)"),
  });
  return table;
}

IncompleteFactors::IncompleteFactors(const Queue& queue, const PatternView& a, Factorisation kind,
                                     Type type, const FactorOptions& options, bool isUpdatable)
    : Operator(a.rows, a.rows),
      kind_(kind),
      type_(type),
      isUpdatable_(isUpdatable),
      filled_(findFill(queue, a, type, options)),
      triangles_(queue, filled_ ? filled_->view() : a, kind, type, options.jacobiSweeps,
                 isUpdatable) {}

void IncompleteFactors::factor(const Queue& queue, const CsrRef& a) {
  const Phase phase("factorisation");
  const double epsilon = epsilonOfType(type_);
  requireFactorable(queue, a, kind_, epsilon);
  const Type work = a.values.type;
  const PatternView pattern = filled_ ? filled_->view() : a.pattern;
  const Bytes values(queue, pattern.entries * sizeOf(work));
  Elimination job{kind_, pattern, triangles_.lower(), work, values.data(), 0, epsilon};
  for (;; job.shift = greater(ShiftPolicy::growth * job.shift, ShiftPolicy::first)) {
    require(job.shift < ShiftPolicy::last,
            "no shift of A's diagonal gives usable pivots: its entries are too large or too small",
            kind_ == Factorisation::cholesky ? ", or it is far from positive definite" : "");
    if (filled_) {
      addValues(queue, {1, 0}, a, {}, a, job.pattern, values.data());
    } else {
      copyBytes(queue, values.data(), a.values.data, values.size());
    }
    if (factorIncompletely(queue, job)) break;
  }
  shift_ = job.shift;
  triangles_.setValues(queue, {work, values.data()});
  if (!isUpdatable_) filled_.reset();
}

int64_t IncompleteFactors::bytes() const {
  return triangles_.bytes() + (filled_ ? filled_->bytes() : 0);
}

std::string IncompleteFactors::facts() const {
  return fact("shift", shift_) + triangles_.facts();
}

}  // namespace spgpu::solvers
