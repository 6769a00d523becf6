#include <algorithm>
#include <cfloat>

#include "direct/pivoted.hpp"
#include "formats/entries.hpp"
#include "runtime/phases.hpp"

namespace spgpu::direct {
namespace {

/// All for a matrix whose largest entries are near 1.
struct PivotPolicy {
  static constexpr double noise = 1e-13;
  static constexpr double huge = 0x1p200;
  static constexpr double perturbation = 1e-8;
  /// In a singular matrix, pivots up to this size count as zeros.
  static constexpr double mostNull = 1e-10;
  /// About 1, but a square that no pivot is by chance, so that the inertia knows it for a zero.
  static constexpr double raised = 0x1.000013p0 * 0x1.000013p0;
  /// An entry can be a target if it has this share of the largest.
  static constexpr double targetShare = 0.25;
  /// One solve is as good as refinement could make it, up to this backward error.
  static constexpr double mostUnrefined = 16 * DBL_EPSILON;
  /// Up to this, no eigenvalue changes its sign on the way from the factors to the matrix.
  static constexpr double mostContraction = 0.25;
};

PivotBounds boundsFor(TinyPivots tiny) {
  if (tiny == TinyPivots::perturbed) return {PivotPolicy::noise, PivotPolicy::perturbation};
  if (tiny == TinyPivots::raised) return {PivotPolicy::mostNull, PivotPolicy::raised};
  return {tiny == TinyPivots::kept ? 1 / PivotPolicy::huge : PivotPolicy::noise, PivotPolicy::huge};
}

void placeUnknowns(const Queue& queue, const FrontsView& tree, const int* columnOfRow,
                   int* unknowns, int* columnOfUnknown) {
  forEach(queue, tree.columns, [=] SPGPU_HOST_DEVICE(int64_t column) {
    const int row = tree.rowOfColumn[column];
    unknowns[column] = columnOfRow != nullptr ? columnOfRow[row] : row;
    columnOfUnknown[unknowns[column]] = static_cast<int>(column);
  });
}

template <class T>
struct Scatter {
  TypedCsr<T> a;
  Placement placement;
  const int* columnOfUnknown;
  const ScaledMatrix::Survey* survey;
  Form form;
  T* lower;
  T* upper;

  SPGPU_INLINE void operator()(int64_t row, int64_t entry) const {
    const int own = placement.columnOfRow[row];
    const int other = columnOfUnknown[a.columns[entry]];
    if (own >= other) {
      lower[placement.placeOf(own, other)] =
          scaled(a.values[entry], survey->breaking(form) == 0 ? 1 : NAN);
    } else if (form == Form::general) {
      upper[placement.placeOf(other, own)] = conjugateIf(true, a.values[entry]);
    }
  }
};

/// Looks at what lies below the tile's pivots, which the search for one did not see.
template <class T>
struct FindTarget {
  Placement placement;
  const T* factors[2];
  const Interchange* interchanges;
  double mostGrowth;
  int* targets;

  SPGPU_INLINE void operator()(const Team& team, int64_t index) const {
    const Front& front = placement.tree.fronts[placement.frontOfColumn[index]];
    const int column = static_cast<int>(index) - front.firstColumn;
    const int first = lesser(front.pivots, (column / tileSide + 1) * tileSide);
    const auto sizeAt = [&](int side, int row) {
      return sizeOfValue(factors[side][front.placeOf(row, column)]);
    };
    double largest[2] = {};
    for (int side = 0; side < 2; ++side) {
      team.each(first, front.order,
                [&](int row) { largest[side] = greater(largest[side], sizeAt(side, row)); });
      largest[side] = team.greatest(largest[side]);
    }
    const bool hasFailed =
        interchanges[index].isReplaced
            ? greater(largest[0], largest[1]) * std::sqrt(PivotPolicy::huge) > PivotPolicy::noise
            : largest[0] * largest[1] > mostGrowth;
    int target = -1;
    for (int side = 0; side < 2 && hasFailed; ++side) {
      int fromEnd = 0;
      team.each(first, front.order, [&](int row) {
        if (sizeAt(side, row) >= PivotPolicy::targetShare * largest[side])
          fromEnd = greater(fromEnd, front.order - row);
      });
      fromEnd = team.greatest(fromEnd);
      if (fromEnd > 0)
        target = greater(target, placement.tree.columnOf(front, front.order - fromEnd));
    }
    if (team.leads()) targets[index] = target;
  }
};

}  // namespace

PivotedFactor::PivotedFactor(const Queue& queue, std::unique_ptr<ScaledMatrix> matrix,
                             PivotPlan plan, std::shared_ptr<Analysis> analysis)
    : Factor(queue, std::move(analysis), matrix->type(), plan.form == Form::general ? 2 : 1),
      matrix_(std::move(matrix)),
      plan_(std::move(plan)),
      unknowns_(queue, pivots_.size()),
      columnOfUnknown_(queue, pivots_.size()),
      phases_(queue, pivots_.size() * sizeOf(matrix_->type())),
      interchanges_(queue, pivots_.size() * sides_) {
  const Buffer<int> matched =
      plan_.columnOfRow.empty() ? Buffer<int>() : toDevice(queue, plan_.columnOfRow);
  placeUnknowns(queue, analysis_->tree(), matched.data(), unknowns_.data(),
                columnOfUnknown_.data());
}

void PivotedFactor::queueFactorisation(Context& context, TinyPivots tiny) {
  const Queue& queue = context.queue();
  const Analysis::Sizes& sizes = analysis_->sizes();
  withWorkType(matrix_->type(), [&](auto zero) {
    using T = decltype(zero);
    inPhase("assembly", [&] {
      T* elements = elementsOf<T>(factor_);
      fillBytes(queue, elements, 0, factor_.bytes());
      forEachEntry(
          queue, matrix_->pattern(),
          Scatter<T>{matrix_->entries().as<T>(), analysis_->placement(), columnOfUnknown_.data(),
                     matrix_->surveyOnDevice(), plan_.form, elements, elements + sizes.factor});
    });
    const Phase phase("factorisation");
    const PivotedJob<T> job{startJob<T>(queue),  plan_.form, boundsFor(tiny),
                            sizes.factor,        sizes.ring, elementsOf<T>(phases_),
                            interchanges_.data()};
    queue.onHost() ? host::factorFronts(job) : cuda::factorFronts(context, job);
  });
}

void PivotedFactor::factor(Context& context) {
  isUnchecked_ = true;
  matrix_->update(context.queue(), plan_.form);
  queueFactorisation(context, TinyPivots::perturbed);
}

bool PivotedFactor::readValues(const Queue& queue) {
  matrix_->update(queue, plan_.form);
  return matrix_->survey(queue).breaking(plan_.form) == 0;
}

Trial PivotedFactor::attempt(Context& context, TinyPivots tiny) {
  queueFactorisation(context, tiny);
  const Phase phase("check");
  const int64_t rows = pivots_.size();
  return tryFactor(context, *matrix_, [&](void* x, int count) {
    solveScaled(context, Operation::plain, {matrix_->type(), count, x, rows, x, rows}, false);
  });
}

std::vector<FailedPivot> PivotedFactor::failures(const Queue& queue, double mostGrowth) const {
  const Phase phase("check");
  const int64_t count = pivots_.size();
  const Buffer<int> found(queue, count);
  withWorkType(matrix_->type(), [&](auto zero) {
    using T = decltype(zero);
    const T* elements = elementsOf<T>(factor_);
    forEachTeam(queue, count, {warpLanes},
                FindTarget<T>{analysis_->placement(),
                              {elements, elements + (sides_ - 1) * analysis_->sizes().factor},
                              interchanges_.data(),
                              mostGrowth,
                              found.data()});
  });
  const FrontsView tree = analysis_->tree();
  const std::vector<int> targets = toHost(queue, found.data(), count);
  const std::vector<int> rows = toHost(queue, tree.rowOfColumn, count);
  const std::vector<Interchange> moves = toHost(queue, interchanges_.data(), interchanges_.size());
  std::vector<FailedPivot> failed;
  for (const Front& front : toHost(queue, tree.fronts, tree.count)) {
    for (int pivot = 0; pivot < front.pivots; ++pivot) {
      const int column = front.firstColumn + pivot;
      const auto rowOn = [&](int side) {
        return rows[column - pivot % tileSide + moves[side * count + column].source];
      };
      if (targets[column] >= 0)
        failed.push_back({rowOn(0), rowOn(sides_ - 1), rows[targets[column]]});
    }
  }
  return failed;
}

void PivotedFactor::accept(const Trial& trial, bool isSingular) {
  isSingular_ = isSingular;
  hasInertiaOfMatrix_ = !isSingular && trial.contraction <= PivotPolicy::mostContraction;
  errorOfSolve_ = trial.backwardError <= PivotPolicy::mostUnrefined ? trial.forwardError : INFINITY;
}

void PivotedFactor::solve(Context& context, Operation operation,
                          const SolveColumns& columns) const {
  solveScaled(context, operation, columns, true);
}

/// A⁻¹ = C·V⁻ᴴ·S⁻¹·L⁻¹·R, and its adjoint is R·L⁻ᴴ·S·V⁻¹·C. Where V is the conjugate of L, a pass
/// with it is one with L between two conjugations.
void PivotedFactor::solveScaled(Context& context, Operation operation, const SolveColumns& columns,
                                bool appliesScales) const {
  const bool isSymmetric = plan_.form == Form::symmetric;
  const bool isAdjoint = operation != Operation::plain && !isSymmetric;
  const bool conjugates = operation == (isSymmetric ? Operation::adjoint : Operation::transposed);
  withWorkType(columns.type, [&](auto zero) {
    using T = decltype(zero);
    substitute<T>(context, columns, [&](SubstitutionJob<T> job, Direction direction) {
      const bool isForward = direction == Direction::forward;
      const bool isByRows = isForward != isAdjoint;
      const int side = isByRows ? 0 : sides_ - 1;
      job.factor += side * analysis_->sizes().factor;
      job.outer.conjugates = conjugates != (isSymmetric && !isForward);
      if (!isByRows) job.tree.rowOfColumn = unknowns_.data();
      const Buffer<double>& scales = isByRows ? matrix_->rowScales() : matrix_->columnScales();
      return PivotedSubstitutionJob<T>{job,
                                       interchanges_.data() + side * pivots_.size(),
                                       appliesScales ? scales.data() : nullptr,
                                       elementsOf<T>(phases_),
                                       !isAdjoint && !isSymmetric,
                                       isSymmetric};
    });
  });
}

int PivotedFactor::replacedPivots() const {
  const std::vector<Interchange> moves = readAside(interchanges_);
  return static_cast<int>(std::count_if(moves.begin(), moves.begin() + pivots_.size(),
                                        [](Interchange move) { return move.isReplaced; }));
}

PivotSummary PivotedFactor::summary() const {
  const std::vector<double> moduli = readAside(pivots_);
  long double sum = 0;
  for (const double pivot : moduli) sum += std::log(pivot);
  for (const Buffer<double>* scales : {&matrix_->rowScales(), &matrix_->columnScales()}) {
    for (const double scale : readAside(*scales)) sum -= std::log(scale);
  }
  PivotSummary summary{isSingular_ ? -HUGE_VAL : static_cast<double>(sum),
                       {},
                       replacedPivots(),
                       plan_.delayed,
                       plan_.isMatched};
  if (plan_.form != Form::hermitian) return summary;
  Inertia& inertia = summary.inertia.emplace();
  inertia.isExact = hasInertiaOfMatrix_ && !isUnchecked_;
  const std::vector<unsigned char> phases = readAside(phases_);
  for (size_t column = 0; column < moduli.size(); ++column) {
    double sign = 0;
    memcpy(&sign, &phases[column * sizeOf(matrix_->type())], sizeof sign);
    const bool isNull = moduli[column] == PivotPolicy::huge ||
                        (isSingular_ && (moduli[column] <= PivotPolicy::mostNull ||
                                         moduli[column] == PivotPolicy::raised));
    ++(isNull ? inertia.zero : sign > 0 ? inertia.positive : inertia.negative);
  }
  return summary;
}

int64_t PivotedFactor::bytes() const {
  return Factor::bytes() + matrix_->bytes() + unknowns_.bytes() + columnOfUnknown_.bytes() +
         phases_.bytes() + interchanges_.bytes();
}

void PivotedFactor::keepOnlySolves(Context& context) {
  Factor::keepOnlySolves(context);
  matrix_->keepOnlyScales();
  columnOfUnknown_ = {};
  plan_.columnOfRow = plan_.mates = std::vector<int>();
  plan_.scales = {};
}

}  // namespace spgpu::direct
