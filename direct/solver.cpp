#include "direct/solver.hpp"

#include <cfloat>

#include "direct/cholesky.hpp"
#include "direct/pivoted.hpp"
#include "runtime/phases.hpp"

namespace spgpu::direct {
namespace {

/// What a trial means.
struct StabilityPolicy {
  /// A step or two of refinement make up for the rest, at far less cost than a delay.
  static bool isGood(const Trial& trial) {
    return convergesFast(trial) && trial.backwardError <= 1e-5 &&
           trial.backwardError * trial.contraction <= 1e-11;
  }
  static bool convergesFast(const Trial& trial) { return trial.contraction <= 1e-2; }
  static bool isFair(const Trial& trial) { return trial.backwardError <= 1e-9; }
  /// No other pivots would do much better.
  static bool isStable(const Trial& trial) { return trial.backwardError <= 1e-14; }
  static bool converges(const Trial& trial) { return trial.contraction <= 0.25; }
  static bool isSingular(const Trial& trial) {
    return !convergesFast(trial) && trial.nullResidual <= 32 * DBL_EPSILON;
  }

  /// The first of these that some pivots exceed decides which are delayed.
  static constexpr std::array growths{1e5, 1e3, 1e1};
  /// Of delays, before a matching is tried and after it.
  static constexpr int firstRounds = 3;
  static constexpr int laterRounds = 12;
  /// Delays can fill an augmented system's factors without end.
  static double mostFlopsIfAugmented(double undelayed) { return greater(8 * undelayed, 1e9); }
  /// Where more pivots fail, delays take many rounds, and a matching mostly mends them at once.
  static size_t mostDelaysUnmatched(int64_t rows) { return 8 + rows / 1000; }
};

class Search {
  using Policy = StabilityPolicy;

 public:
  Search(Context& context, const Request& request, std::unique_ptr<Factor>& factor)
      : context_(context), queue_(context.queue()), request_(request), factor_(factor) {}

  void run() {
    const Kind kind = request_.options.kind;
    if (!factor_ &&
        (kind == Kind::cholesky || (kind == Kind::automatic && request_.mayBeDefinite())))
      factor_ = Cholesky::of(context_, request_.matrix, request_.options);
    const bool isCholesky = factor_ && factor_->kind() == Kind::cholesky;
    if (isCholesky) requireAffordable(*factor_->analysis());
    if (isCholesky && triesCholesky()) return;
    if (!factor_ || isCholesky) {
      plan(kind == Kind::lu);
    } else if (!pivoted().readValues(queue_)) {
      plan(false);
    }
    while (!findsPivots()) plan(true);
  }

 private:
  [[nodiscard]] PivotedFactor& pivoted() const { return static_cast<PivotedFactor&>(*factor_); }

  void requireAffordable(const Analysis& analysis) const {
    if (analysis.sizes().flops > request_.options.mostFlops) throw TooCostly(analysis.sizes());
  }

  bool triesCholesky() {
    auto& cholesky = static_cast<Cholesky&>(*factor_);
    cholesky.factor(context_);
    try {
      cholesky.check(context_);
      return true;
    } catch (const Error& error) {
      if (error.status() != Status::invalidArgument || request_.options.kind == Kind::cholesky)
        throw;
      return false;
    }
  }

  /// With nothing read yet.
  std::unique_ptr<ScaledMatrix> makeWay() {
    if (factor_) request_.discard(std::move(factor_));
    return inPhase("reading",
                   [&] { return std::make_unique<ScaledMatrix>(queue_, request_.matrix); });
  }

  /// With the values read for that plan, which has the present factor's form.
  std::unique_ptr<ScaledMatrix> makeWayFor(const PivotPlan& plan, bool hasNewScales) {
    // A graph may still hold a factor of an earlier search, with its matrix.
    std::unique_ptr<ScaledMatrix> matrix = isNew_ ? pivoted().releaseMatrix() : makeWay();
    factor_.reset();
    if (hasNewScales || !isNew_) rescale(*matrix, plan);
    return matrix;
  }

  void rescale(ScaledMatrix& matrix, const PivotPlan& plan) const {
    matrix.startFrom(queue_, plan.scales);
    matrix.update(queue_, plan.form);
  }

  /// From the start. Cholesky's analysis serves again, unless there is a matching.
  void plan(bool isGeneral) {
    std::shared_ptr<Analysis> analysis =
        factor_ && factor_->kind() == Kind::cholesky ? factor_->analysis() : nullptr;
    std::unique_ptr<ScaledMatrix> matrix = makeWay();
    const Form form = matrix->readInItsForm(queue_, isGeneral);
    const ScaledMatrix::Survey survey = matrix->survey(queue_);
    require(form != Form::general || request_.options.kind != Kind::ldl,
            "A is neither Hermitian nor symmetric: row ",
            matrix->pattern().rows - survey.notSymmetric,
            " (counted from 0) differs from its column, so A has no LDL factors");
    hasMatched_ = matrix->needsMatching(queue_);
    if (!hasMatched_) return follow({form}, std::move(matrix), std::move(analysis));
    PivotPlan plan = match(*matrix, form);
    rescale(*matrix, plan);
    follow(std::move(plan), std::move(matrix));
  }

  [[nodiscard]] PivotPlan match(const ScaledMatrix& matrix, Form form) const {
    PivotPlan plan = PivotPlan::byMatching(queue_, matrix, form);
    if (request_.options.isAugmented) plan.scales = {};
    if (plan.unmatchedRow < 0 || request_.mayBeSingular()) return plan;
    throw SingularMatrix(text("by where it has zeros, which leave no pivot for row ",
                              plan.unmatchedRow, " (counted from 0)"));
  }

  void follow(PivotPlan plan, std::unique_ptr<ScaledMatrix> matrix,
              std::shared_ptr<Analysis> analysis = {}) {
    if (!analysis) {
      analysis = analyse(context_, sizeOf(matrix->type()),
                         [&] { return plan.order(queue_, matrix->pattern(), request_.options); });
    }
    requireAffordable(*analysis);
    const Phase phase("allocation");
    factor_ = std::make_unique<PivotedFactor>(queue_, std::move(matrix), std::move(plan),
                                              std::move(analysis));
    isNew_ = true;
  }

  void delay(const std::vector<FailedPivot>& failures) {
    const FrontsView tree = factor_->analysis()->tree();
    const Order order = factor_->analysis()->order();
    std::vector<int> rows = toHost(queue_, tree.rowOfColumn, tree.columns);
    PivotPlan plan = pivoted().plan();
    plan.delay(failures, rows);
    std::unique_ptr<ScaledMatrix> matrix = makeWayFor(plan, false);
    std::shared_ptr<Analysis> analysis = analyse(context_, sizeOf(matrix->type()), [&] {
      return plan.keepOrder(queue_, matrix->pattern(), request_.options, rows, order);
    });
    follow(std::move(plan), std::move(matrix), std::move(analysis));
  }

  void attempt(TinyPivots tiny) { trial_ = pivoted().attempt(context_, tiny); }

  [[nodiscard]] std::vector<FailedPivot> failures() const {
    for (const double growth : Policy::growths) {
      std::vector<FailedPivot> found = pivoted().failures(queue_, growth);
      if (!found.empty() || Policy::isStable(trial_)) return found;
    }
    return {};
  }

  /// After an attempt that has left tiny pivots out. Says whether the last attempt will do.
  bool delaysUntilStable() {
    const auto flops = [this] { return factor_->analysis()->sizes().flops; };
    const double mostFlops =
        request_.options.isAugmented ? Policy::mostFlopsIfAugmented(flops()) : INFINITY;
    for (int round = 0;; ++round) {
      if (Policy::isGood(trial_)) return true;
      if (Policy::convergesFast(trial_) && !reserve_)
        reserve_ = {pivoted().plan(), factor_->analysis()};
      if (Policy::isSingular(trial_) && Policy::isFair(trial_)) {
        if (request_.mayBeSingular()) return true;
        break;
      }
      if (round == (hasMatched_ ? Policy::laterRounds : Policy::firstRounds) || flops() > mostFlops)
        break;
      const std::vector<FailedPivot> failed = failures();
      if (failed.empty()) break;
      if (!hasMatched_ && failed.size() > Policy::mostDelaysUnmatched(request_.matrix.shape().rows))
        return false;
      delay(failed);
      attempt(TinyPivots::leftOut);
    }
    const bool wasSingular = Policy::isSingular(trial_);
    if (pivoted().replacedPivots() > 0) {
      const Trial before = trial_;
      attempt(TinyPivots::kept);
      if (wasSingular && !Policy::isGood(trial_)) trial_ = before;
    }
    return Policy::isGood(trial_) || (Policy::isStable(trial_) && !Policy::isSingular(trial_) &&
                                      pivoted().replacedPivots() == 0);
  }

  /// False if LU should be tried in its place.
  bool findsPivots() {
    attempt(TinyPivots::leftOut);
    bool isFound = delaysUntilStable();
    if (!isFound && !std::exchange(hasMatched_, true)) {
      PivotPlan plan = match(pivoted().matrix(), pivoted().plan().form);
      std::unique_ptr<ScaledMatrix> matrix = makeWayFor(plan, true);
      follow(std::move(plan), std::move(matrix));
      attempt(TinyPivots::leftOut);
      isFound = delaysUntilStable();
    }
    if (!isFound && !makesDo()) return false;
    if (request_.options.isAugmented && !Policy::converges(trial_))
      throw SingularMatrix("or all but");
    const bool isSingular = Policy::isSingular(trial_);
    if (isSingular && request_.options.mustBeRegular)
      pivoted().attempt(context_, TinyPivots::raised);
    pivoted().accept(trial_, isSingular);
    return true;
  }

  /// With what a Krylov method can mend.
  bool makesDo() {
    if (reserve_) {
      follow(reserve_->plan, makeWayFor(reserve_->plan, true), reserve_->analysis);
      attempt(TinyPivots::leftOut);
      return true;
    }
    if (!Policy::isSingular(trial_)) attempt(TinyPivots::perturbed);
    if (!Policy::isSingular(trial_))
      return Policy::converges(trial_) || factor_->kind() == Kind::lu ||
             request_.options.kind == Kind::ldl;
    if (!request_.mayBeSingular()) {
      throw SingularMatrix(text("within rounding, with a null vector that is largest in row ",
                                trial_.row, " (counted from 0)"));
    }
    attempt(TinyPivots::leftOut);
    return true;
  }

  /// The first that has shown refinement to converge fast. Delays may make things worse.
  struct Reserve {
    PivotPlan plan;
    std::shared_ptr<Analysis> analysis;
  };

  Context& context_;
  const Queue& queue_;
  const Request& request_;
  std::unique_ptr<Factor>& factor_;
  bool hasMatched_ = false;  ///< With the present values.
  bool isNew_ = false;       ///< Whether this search has made the factor.
  std::optional<Reserve> reserve_;
  Trial trial_{};  ///< The last.
};

}  // namespace

void findFactor(Context& context, const Request& request, std::unique_ptr<Factor>& factor) {
  Search(context, request, factor).run();
  if (!request.matrix.isUpdatable()) factor->keepOnlySolves(context);
}

}  // namespace spgpu::direct
