// preconditioner=klu: the complete factors of this rank's rows. They are found on the host, and
// applied by the device's triangular solves.
#include "algebra/submatrix.hpp"
#include "engine/csr_source.hpp"
#include "solvers/preconditioners/options.hpp"

namespace spgpu::solvers {
namespace {

void approve(double entries) {
  constexpr double bytesPerEntry = 48;  // KLU's own, the copy from it, and its sorting.
  requireRoom(hostDevice, entries * bytesPerEntry,
              text("the factors would have about ", entries, " entries, and finding them"));
}

class Klu : public Preconditioner {
 public:
  Klu(const Origin& origin, Factoriser* factoriser)
      : Preconditioner(origin), matrix_(*system().localMatrix()), factoriser_(factoriser) {}

  [[nodiscard]] int64_t bytes() const override {
    return lu_ ? lu_->triangles.bytes() + bytesOf(*lu_->rowOrder) + bytesOf(*lu_->columnOrder) : 0;
  }
  [[nodiscard]] int64_t cost() const override { return lu_ ? lu_->triangles.cost() : 0; }

 private:
  struct Lu {
    std::shared_ptr<Operator> rowOrder;
    std::shared_ptr<Operator> columnOrder;
    TriangularFactors triangles;
  };

  /// New values lead to other pivots, and so to another pattern.
  Arrays build(const Space& space) override {
    retire(std::move(lu_));
    collectively(space.ranks, [&] {
      if (space.rows > 0) adopt(space.queue(), factor(space.queue()));
    });
    return Arrays::moved;
  }

  [[nodiscard]] DirectFactors factor(const Queue& queue) const {
    const Phase phase("factorisation");
    const Type work = workTypeOf(matrix_.type());
    const CsrSource source(queue, matrix_, Operation::transposed);
    const CsrSource::Reading columns = source.read(queue, work);
    const PatternView& pattern = columns.pattern;
    const Csr onHost = Csr::allocate(Queue{}, pattern, work);
    const Pattern& copy = onHost.pattern;
    copyBytes(queue, copy.offsets.data(), pattern.offsets, copy.offsets.bytes());
    copyBytes(queue, copy.columns.data(), pattern.columns, copy.columns.bytes());
    copyBytes(queue, onHost.values.data(), columns.values.data, onHost.values.bytes());
    return factoriser_(
        {onHost.pattern.rows, onHost.pattern.offsets.data(), onHost.pattern.columns.data(),
         elementsOf<double>(onHost.values), isComplexType(work)},
        approve);
  }

  void adopt(const Queue& queue, const DirectFactors& found) {
    const Phase phase("storage");
    const Type type = matrix_.type();
    const int order = matrix_.shape().rows;
    const auto entries = static_cast<int64_t>(found.rows.size());
    Canonical sorted = canonicalize(
        queue, {{order, order, entries}, false, {found.rows.data()}, {found.columns.data()}});
    const Bytes values(queue, entries * sizeOf(type));
    gatherValues(queue, {{entries, {}}, std::move(sorted.inputMap)},
                 {workTypeOf(type), toDevice(queue, found.values).data()}, type, values.data());
    std::unique_ptr<Lu> lu(new Lu{
        makeOperator(queue, gatherMatrix(queue, type, toDevice(queue, found.rowOrder), order,
                                         toDevice(queue, found.scales).data())),
        makeOperator(queue, gatherMatrix(queue, type, toDevice(queue, found.columnOrder), order)),
        {queue, sorted.pattern.view(), Factorisation::lu, type, 0, false}});
    lu->triangles.setValues(queue, {type, values.data()});
    lu_ = std::move(lu);
  }

  /// A⁻¹ = Qᵀ·(L·U)⁻¹·P, where P and Q gather.
  void multiply(const Space& space, Operation operation, const Columns& r,
                const Columns& z) override {
    if (space.rows == 0) return;
    const bool isPlain = operation == Operation::plain;
    const WorkColumns work(space, r.count);
    (isPlain ? lu_->rowOrder : lu_->columnOrder)->apply(space, r, work.all());
    lu_->triangles.apply(space.local(), work.all(), work.all(), {operation});
    (isPlain ? lu_->columnOrder : lu_->rowOrder)
        ->apply(space, work.all(), z, {Operation::transposed});
  }

  [[nodiscard]] std::string findings() const override { return lu_ ? lu_->triangles.facts() : ""; }
  [[nodiscard]] bool needsPadding() const override { return false; }

  const Matrix& matrix_;
  Factoriser* factoriser_;
  std::unique_ptr<Lu> lu_;  ///< Null until it is built, and without rows.
};

}  // namespace

std::unique_ptr<Preconditioner> makeKlu(const Space& /*space*/,
                                        const Preconditioner::Origin& origin,
                                        const PreconditionerOptions& options) {
  if (options.factoriser == nullptr) {
    fail(Status::unsupported,
         "options: preconditioner=klu needs SuiteSparse; link libspgpu_cholmod, and call "
         "spgpuEnableKlu on this handle first");
  }
  return std::make_unique<Klu>(origin, options.factoriser);
}

}  // namespace spgpu::solvers
