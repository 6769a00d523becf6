// preconditioner=ilu and ic: incomplete factors of this rank's rows.
#include "engine/csr_source.hpp"
#include "runtime/pool.hpp"
#include "solvers/preconditioners/options.hpp"

namespace spgpu::solvers {
namespace {

class Incomplete : public Preconditioner {
 public:
  Incomplete(const Origin& origin, Factorisation kind, const FactorOptions& options)
      : Preconditioner(origin), matrix_(*system().localMatrix()), kind_(kind), options_(options) {}
  ~Incomplete() override { clearance_.emplace(matrix_.device()); }
  Incomplete(const Incomplete&) = delete;
  Incomplete& operator=(const Incomplete&) = delete;

  [[nodiscard]] int64_t bytes() const override {
    return (factors_ ? factors_->bytes() : 0) + (source_ ? source_->bytes() : 0);
  }
  [[nodiscard]] int64_t cost() const override { return factors_ ? factors_->cost() : 0; }

 private:
  Arrays build(const Space& space) override {
    const Arrays arrays = factors_ ? Arrays::kept : Arrays::moved;
    collectively(space.ranks, [&] {
      if (factors_ && !matrix_.isUpdatable()) return;
      const Pool::Scope scope(space.context.pool(), space.queue());
      factor(space.queue());
    });
    return arrays;
  }

  void factor(const Queue& queue) {
    const Type work = workTypeOf(matrix_.type());
    if (factors_)
      return factors_->factor(queue,
                              inPhase("reading", [&] { return source_->read(queue, work); }));
    std::unique_ptr<CsrSource> source;
    const CsrSource::Reading a = inPhase("reading", [&] {
      source = std::make_unique<CsrSource>(queue, matrix_);
      return source->read(queue, work);
    });
    if (!matrix_.isUpdatable()) source->stopReading();
    auto factors = std::make_unique<IncompleteFactors>(queue, a.pattern, kind_, matrix_.type(),
                                                       options_, matrix_.isUpdatable());
    factors->factor(queue, a);
    factors_ = std::move(factors);
    if (matrix_.isUpdatable()) source_ = std::move(source);
  }

  void multiply(const Space& space, Operation operation, const Columns& r,
                const Columns& z) override {
    factors_->apply(space.local(), r, z, {operation});
  }

  [[nodiscard]] std::string findings() const override { return factors_->facts(); }
  [[nodiscard]] bool needsPadding() const override { return false; }

  std::optional<Pool::Clearance> clearance_;  ///< From the destructor on.
  const Matrix& matrix_;
  Factorisation kind_;
  FactorOptions options_;
  std::unique_ptr<CsrSource> source_;  ///< Only for new values.
  std::unique_ptr<IncompleteFactors> factors_;
};

}  // namespace

std::unique_ptr<Preconditioner> makeIlu(const Space& /*space*/,
                                        const Preconditioner::Origin& origin,
                                        const PreconditionerOptions& options) {
  return std::make_unique<Incomplete>(origin, Factorisation::lu, options.ilu);
}

std::unique_ptr<Preconditioner> makeIc(const Space& /*space*/, const Preconditioner::Origin& origin,
                                       const PreconditionerOptions& options) {
  return std::make_unique<Incomplete>(origin, Factorisation::cholesky, options.ilu);
}

}  // namespace spgpu::solvers
