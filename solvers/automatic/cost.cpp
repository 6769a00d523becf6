#include "solvers/automatic/cost.hpp"

#include "solvers/krylov/pace.hpp"

namespace spgpu::solvers {
namespace {

/// The seconds of some work on a matrix.
struct Work {
  double fixed;
  double perRow;
  double perEntry;
};

struct Machine {
  double bandwidth;
  double flops;     ///< In large fronts.
  double launches;  ///< Of an iteration with Jacobi.
  double negligible;
  Work multigridSetUp;
  double cycleProducts;  ///< A cycle takes as long as so many of those iterations,
  double cycleLaunches;  ///< and these seconds.
  Work incompleteSetUp;
  double incompleteUpdate;    ///< One of the multiplications in it.
  double triangularProducts;  ///< Both solves, which threads help less than a product.
  double triangularLevel;     ///< The wait for a level, in both solves together.
  Work analysis;
  Work factorisation;  ///< These two count the factor's entries, and not its flops.
  Work substitution;
};

// clang-format off
/// An H100 with 16 host cores, from the benchmark's tables.
constexpr Machine gpu{3e12, 4.5e13, 7e-6, 5e-3,
                      {6e-3, 0, 1e-9}, 3, 60e-6,
                      {1e-3, 1e-9, 0.5e-9}, 3e-12, 1, 1.5e-6,
                      {2e-3, 550e-9, 6e-9}, {0.7e-3, 0, 80e-12}, {0.1e-3, 1.3e-9, 7e-12}};
/// One core of an AMD EPYC, on systems of 30,000 to 150,000 rows. Threads must not change a choice.
constexpr Machine host{22e9, 40e9, 3e-6, 1e-3,
                       {2e-3, 2e-6, 140e-9}, 5.5, 10e-6,
                       {0.1e-3, 0, 25e-9}, 2.5e-9, 1.5, 0,
                       {0.1e-3, 250e-9, 30e-9}, {0.1e-3, 0, 16e-9}, {5e-6, 10e-9, 1.4e-9}};
// clang-format on

/// For the usual gain.
struct IterationPolicy {
  /// Over the root of the least eigenvalue. Constant coefficients take 4 to 6, and others more.
  static constexpr double jacobi = 7.5;
  static constexpr double plateauOfJacobi = 0.4;
  static constexpr double multigrid = 13;
  static constexpr double multigridOnSolid = 20;
  /// Where the signs say nothing, these are hopeful enough to earn a trial.
  static constexpr double jacobiUnknown = 600;
  static constexpr double multigridUnknown = 150;
  /// A definite one is mostly from edge or face elements, on which CG ends sooner with Jacobi.
  static constexpr double multigridUnknownIfDefinite = 500;
  static constexpr double schur = 50;
  static constexpr double direct =
      1.5;  ///< The error of an ill-conditioned solve needs estimating.
  static constexpr double directOnRanks =
      1000;  ///< It has only each rank's block, so it comes late.
  /// Of multigrid's set-up.
  static constexpr double shareOfUpdate = 0.35;
};

class Model {
 public:
  explicit Model(const SystemProfile& system)
      : system_(system),
        traits_(system.traits),
        machine_(system.onHost ? host : gpu),
        rows_(greater(static_cast<double>(traits_.rows), 1.0)),
        entries_(static_cast<double>(traits_.entries)),
        width_(isComplexType(system.type) ? 2 : 1) {}

  [[nodiscard]] const Machine& machine() const { return machine_; }

  /// In the forecasts, an iteration is one product and one application of the preconditioner.
  [[nodiscard]] Forecast jacobi() const {
    // The host gains little from a layout that stores less.
    const double iteration = iterationOver(system_.onHost ? bytesOfCsr() : traits_.bytes);
    return {2 * iteration, 2 * iteration, iteration, iterationsOfJacobi(),
            showsConditioning() ? IterationPolicy::plateauOfJacobi : 0};
  }

  [[nodiscard]] Forecast multigrid(bool updates) const {
    const double setUp = timeOf(machine_.multigridSetUp, entries_);
    // The coarse levels store every value, whatever the finest does.
    const double cycle = machine_.cycleProducts * (jacobi().iteration - machine_.launches) +
                         static_cast<double>(bytesOfCsr()) / machine_.bandwidth +
                         machine_.cycleLaunches;
    return {setUp, (updates ? IterationPolicy::shareOfUpdate : 1) * setUp,
            jacobi().iteration + cycle, iterationsOfMultigrid()};
  }

  [[nodiscard]] Forecast schur() const {
    Forecast forecast = multigrid(false);
    forecast.iterations = IterationPolicy::schur;
    return forecast;
  }

  [[nodiscard]] Forecast incomplete(int fill, double strength) const {
    const double growth = 1 + fill;
    const double length = growth * entries_ / rows_;
    const double waits = growth * 15 * std::cbrt(rows_) * machine_.triangularLevel;
    const double setUp = timeOf(machine_.incompleteSetUp, growth * entries_) + 5 * waits +
                         growth * growth * entries_ * length * machine_.incompleteUpdate;
    const double solves = growth * machine_.triangularProducts * iterationOver(bytesOfCsr());
    return {setUp, setUp / 2, jacobi().iteration + solves + waits, iterationsOfJacobi() / strength,
            jacobi().plateau};
  }

  [[nodiscard]] Forecast direct() const {
    const double factorisation =
        timeOf(machine_.factorisation, sides() * fill().entries) + fill().flops * timeOfFlop();
    return {timeOf(machine_.analysis, entries_) + factorisation,
            factorisation,
            jacobi().iteration + timeOf(machine_.substitution, fill().entries),
            system_.isDivided ? IterationPolicy::directOnRanks : IterationPolicy::direct,
            0,
            !system_.isDivided};
  }

  /// Pivoting takes a third longer. Complex arithmetic is four times the work, but runs faster.
  [[nodiscard]] double timeOfFlop() const {
    return sides() * (traits_.mayBeDefinite() ? 1 : 1.3) * (width_ > 1 ? 2.5 : 1) / machine_.flops;
  }
  [[nodiscard]] double bytesOfFactors() const {
    return sides() * fill().entries * sizeOf(workTypeOf(system_.type));
  }

  /// What GMRES adds to an iteration.
  [[nodiscard]] double orthogonalisation(int restart) const {
    return rows_ * sizeOf(system_.type) * restart / 2 / machine_.bandwidth;
  }

 private:
  [[nodiscard]] double timeOf(const Work& work, double entries) const {
    return work.fixed + work.perRow * rows_ + work.perEntry * entries * std::sqrt(width_);
  }
  [[nodiscard]] int64_t bytesOfCsr() const {
    return traits_.entries * (sizeOf(system_.type) + int64_t{sizeof(int)});
  }
  [[nodiscard]] double iterationOver(int64_t matrixBytes) const {
    const int64_t bytes = bytesPerIteration(matrixBytes, traits_.rows, system_.type);
    return static_cast<double>(bytes) / machine_.bandwidth + machine_.launches;
  }

  /// A complex matrix that is not Hermitian is mostly symmetric.
  [[nodiscard]] double sides() const { return traits_.isHermitian || width_ > 1 ? 1 : 2; }
  [[nodiscard]] direct::Fill fill() const {
    return system_.fill ? *system_.fill : direct::fillOfMesh(rows_, std::sqrt(rows_));
  }

  /// Whether the constant vector is about as smooth as any, as in diffusion and elasticity.
  [[nodiscard]] bool showsConditioning() const {
    return 20 * traits_.opposed <= traits_.rows && traits_.zero == 0;
  }

  /// With an excess e in each row, the least eigenvalue is about e. With it in a share s of them,
  /// as at the boundary of a mesh, it is about e·s².
  [[nodiscard]] double iterationsOfJacobi() const {
    const double acrossFlatMesh = 10 * std::sqrt(rows_);
    if (traits_.zero > 0) return acrossFlatMesh;
    if (!showsConditioning()) return IterationPolicy::jacobiUnknown;
    if (traits_.excess == 0) return acrossFlatMesh / 2;
    const double least = std::pow(traits_.excess, 3) / traits_.squaredExcess;
    return lesser(IterationPolicy::jacobi / std::sqrt(least), 4 * acrossFlatMesh);
  }

  /// A solid's long rows take more, and far more if it is slender.
  [[nodiscard]] double iterationsOfMultigrid() const {
    if (!showsConditioning() && !traits_.hasModes)
      return traits_.mayBeDefinite() ? IterationPolicy::multigridUnknownIfDefinite
                                     : IterationPolicy::multigridUnknown;
    if (entries_ < 30 * rows_) return IterationPolicy::multigrid;
    const double slenderness = iterationsOfJacobi() / (25 * std::cbrt(rows_));
    return IterationPolicy::multigridOnSolid * greater(slenderness, 1.0);
  }

  const SystemProfile& system_;
  const Traits& traits_;
  const Machine& machine_;
  double rows_;
  double entries_;
  double width_;  ///< The real numbers in a value.
};

bool isIncomplete(const PreconditionerKind& kind) {
  return kind.make == makeIlu || kind.make == makeIc;
}

Forecast forecastOf(const PreconditionerOptions& options, const SystemProfile& system) {
  const Model model(system);
  MakePreconditioner* make = options.kind->make;
  if (make == makeMultigrid)
    return model.multigrid(options.amg.reusesCoarsening && !system.isDivided);
  if (make == makeSchur) return model.schur();
  if (make == makeDirect) return model.direct();
  if (isIncomplete(*options.kind)) return model.incomplete(options.ilu.fill, strengthOf(options));
  return model.jacobi();
}

}  // namespace

Forecast forecastOf(const SolverOptions& options, const SystemProfile& system) {
  Forecast forecast = forecastOf(options.preconditioner, system);
  MakeMethod* make = options.method->make;
  if (make == makeLsqr) forecast.iterations = IterationPolicy::jacobiUnknown;
  // Without definiteness it takes about twice the products, which BiCGStab has in each iteration.
  if (!system.traits.mayBeDefinite() && !forecast.isExact) forecast.iterations *= 2;
  if (make == makeBicgstab || make == makeLsqr) {
    forecast.products = 2;
    forecast.iteration *= 2;
    forecast.iterations /= 2;
  }
  if (make == makeGmres || make == makeFlexibleGmres)
    forecast.iteration += Model(system).orthogonalisation(options.restart);
  return forecast;
}

double strengthOf(const PreconditionerOptions& options) {
  if (isIncomplete(*options.kind)) return 3.3 + 0.5 * options.ilu.fill;
  return options.kind->make == makeMultigrid ? 10 : 1;
}

SystemProfile assumingSolidMesh(SystemProfile system) {
  const auto rows = static_cast<double>(system.traits.rows);
  if (!system.fill) system.fill = direct::fillOfMesh(rows, std::pow(rows, 2.0 / 3));
  return system;
}

double negligibleTime(const SystemProfile& system) {
  return Model(system).machine().negligible;
}

double timeOfSetUp(const SystemProfile& system) {
  return greater(Model(system).multigrid(false).setUp, 10 * negligibleTime(system));
}

double flopsWithin(double seconds, const SystemProfile& system) {
  return seconds / Model(system).timeOfFlop();
}

double bytesOfFactors(const SystemProfile& system) {
  return Model(system).bytesOfFactors();
}

}  // namespace spgpu::solvers
