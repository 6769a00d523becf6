// An operator that stands for the inverse of a system, and is built from the system's values.
#pragma once

#include <list>
#include <mutex>
#include <optional>

#include "runtime/error.hpp"
#include "runtime/graph_holders.hpp"
#include "runtime/phases.hpp"
#include "solvers/core/operator.hpp"

namespace spgpu::solvers {

/// Whether new values in the system are followed unasked.
enum class Refresh { automatic, manual };

/// How much of a preconditioner is from earlier values of its system.
enum class Age {
  fresh,
  updated,  ///< Its structure, such as a coarsening.
  outdated,
};

/// A line of a description.
template <class Value>
std::string fact(const char* key, const Value& value) {
  return text(key, '=', value, '\n');
}

/// Applying it changes nothing in it, so several solvers and streams may do that at once.
class Preconditioner : public Operator {
 public:
  struct Origin {
    std::shared_ptr<Operator> system;
    Refresh refresh = Refresh::automatic;
    std::string settings{};  ///< Its options, as facts.
  };

  explicit Preconditioner(const Origin& origin)
      : Operator(origin.system->cols(), origin.system->rows()), origin_(origin) {}

  /// Builds it from the system's present values. Collective, and finished on return.
  void refresh(const Space& space);
  /// The same, if it is not built or is to follow values that have changed.
  void refreshIfStale(const Space& space);
  /// The same as `refresh`, but it keeps nothing of earlier builds.
  void renew(const Space& space);
  /// Only one that follows its values counts as outdated, and only if its hints are the same.
  /// Collective.
  [[nodiscard]] Age age(const Space& space) const;
  /// Notes that it serves new values as it is, until the next build.
  void keep();
  /// For a stream that is being captured: queues the same, if its kind can do that without a wait.
  void refreshInGraph(const Space& space);
  /// Changes whenever a refresh moves its arrays, after which graphs of its work are invalid.
  [[nodiscard]] int64_t placement() const;

  /// For work that is being captured. Its arrays then outlive any refresh, until the graph goes.
  void keepForCapture(const Queue& queue);

  /// `apply` for a caller's columns, which need not suit passes, and may be the same.
  void applyToAny(const Space& space, Operation operation, const Columns& r, const Columns& z);

  [[nodiscard]] std::string describe() const;
  /// What the last build found.
  [[nodiscard]] virtual std::string findings() const { return {}; }
  [[nodiscard]] virtual int64_t bytes() const = 0;
  /// Whether it is the inverse itself, up to rounding, of the values that it is built from.
  [[nodiscard]] virtual bool isExact() const { return false; }
  /// If so, a bound on the relative error that rounding leaves in a solution for its system.
  [[nodiscard]] virtual double errorOfApplication() const { return INFINITY; }
  [[nodiscard]] bool hasCallbacks() const override { return origin_.system->hasCallbacks(); }

 protected:
  enum class Arrays { kept, moved };

  [[nodiscard]] Operator& system() const { return *origin_.system; }
  [[nodiscard]] bool followsValues() const { return origin_.refresh == Refresh::automatic; }

  /// Collective. It may fail on some ranks alone, so it waits for others only after an agreement.
  /// Each part of its work is a Phase.
  virtual Arrays build(const Space& space) = 0;
  /// These two are for a kind whose builds keep a structure that earlier values have led to.
  [[nodiscard]] virtual bool hasOldStructure() const { return false; }
  virtual void forgetStructure() {}
  /// For the findings.
  [[nodiscard]] bool isKept() const { return isKept_; }
  /// After a build, the same again in place. False if that cannot be done without a wait.
  virtual bool queueBuild(const Space& /*space*/) { return false; }
  /// For a build: whether a caller's graph points into its arrays.
  [[nodiscard]] bool isInGraphs() const { return holders_.any(); }
  /// For a build that moves its arrays: frees the old ones as soon as no graph points into them.
  template <class Parts>
  void retire(std::unique_ptr<Parts> parts) {
    if (isInGraphs()) retired_.push_back({std::move(parts), std::exchange(holders_, {})});
  }
  /// Whether it takes only columns that are aligned and padded as passes need them.
  [[nodiscard]] virtual bool needsPadding() const { return true; }

 private:
  struct Retired {
    std::shared_ptr<void> parts;
    GraphHolders holders;
  };

  [[nodiscard]] std::optional<int64_t> revisionOfSystem(const Space& space) const;
  void rebuild(const Space& space, std::optional<int64_t> revision);

  Origin origin_;
  mutable std::mutex mutex_;  ///< For all that follows.
  bool isBuilt_ = false;
  bool isKept_ = false;
  Hints hints_;                      ///< That it is built with.
  std::optional<int64_t> revision_;  ///< Of the values that it is built from, if they have one.
  int64_t placement_ = 0;
  int64_t builds_ = 0;
  Timeline::Times times_;  ///< Of the last build.
  GraphHolders holders_;   ///< Of the present arrays.
  std::list<Retired> retired_;
};

}  // namespace spgpu::solvers
