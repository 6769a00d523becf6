// amg-smoother=jacobi. A sweep is x = S·x + b, which is one product, and the first from zero is
// free.
#include "solvers/core/columns.hpp"
#include "solvers/preconditioners/multigrid/smoothers/smoother.hpp"

namespace spgpu::solvers {
namespace {

class JacobiSmoother : public Smoother {
 public:
  void build(const Queue& /*queue*/, const LevelMatrix& level) override {
    if (!radius_) radius_ = level.isKnownHermitian ? level.largestEigenvalue - 1 : 0;
  }
  /// Chebyshev's weights would make a complex spectrum diverge.
  [[nodiscard]] bool suits(const LevelMatrix& level) const override {
    return level.isKnownHermitian || radius_ == 0;
  }

  [[nodiscard]] Columns presmooth(const Visit& visit) const override {
    return sweepOn(visit, {}, visit.b, nullptr);
  }
  PartialDots postsmooth(const Visit& visit) const override {
    PartialDots dots = visit.iterate(visit.guess, visit.other, 1, 1, visit.b, visit.sweeps == 1);
    sweepOn(visit, visit.guess, visit.other, &dots);
    return dots;
  }
  [[nodiscard]] bool endsInOther(int sweeps) const override { return sweeps % 2 == 1; }

 private:
  /// All sweeps after the first, with Chebyshev's weights after Golub and Varga (1961).
  Columns sweepOn(const Visit& visit, Columns previous, Columns x, PartialDots* dots) const {
    const double radius = radius_.value_or(0);
    double omega = 2;
    for (int done = 1; done < visit.sweeps; ++done) {
      // next = ω(S·x + b) + (1 - ω)·previous
      omega = 1 / (1 - radius * radius * omega / 4);
      const Columns next = visit.besides(x);
      const bool isLast = dots != nullptr && done + 1 == visit.sweeps;
      const bool addsInPlace = previous.data == next.data && omega != 1;
      if (addsInPlace) combine(visit.space, omega, visit.b, 1 - omega, next);
      const double beta = addsInPlace || previous.data == visit.b.data ? 1 : omega;
      const PartialDots found =
          visit.iterate(x, next, omega, beta, addsInPlace ? next : visit.b, isLast);
      if (isLast) *dots = found;
      previous = std::exchange(x, next);
    }
    return x;
  }

  /// The eigenvalues of S are real and within it. 0 if they may be complex: the sweeps are then
  /// plain.
  std::optional<double> radius_;
};

}  // namespace

std::unique_ptr<Smoother> makeJacobiSmoother(const MultigridOptions& /*options*/, Type /*type*/,
                                             bool /*isUpdatable*/) {
  return std::make_unique<JacobiSmoother>();
}

}  // namespace spgpu::solvers
