// Jacobi and block Jacobi. The inverse of each block is kept whole, so that applying it is a
// product without any dependence between rows.
#include "kernels/small/invert.hpp"
#include "solvers/preconditioners/options.hpp"

namespace spgpu::solvers {
namespace {

/// In the order of diagonalBlockSlots. The last block may be smaller.
template <class T>
struct Blocks {
  T* values;
  int rows;
  int size;

  [[nodiscard]] SPGPU_INLINE int sizeAt(int top) const { return lesser(size, rows - top); }
  [[nodiscard]] SPGPU_INLINE T& at(int row, int place) const {
    return values[int64_t{place} * rows + row];
  }
};

/// True if the element has no inverse. NaN goes on, to be reported by the solve as what it is.
template <class T>
struct FailsToInvert {
  T* diagonal;

  SPGPU_HOST_DEVICE bool operator()(int64_t row) const {
    const T element = diagonal[row];
    diagonal[row] = divide(fromParts<T>(1, 0), element);
    return isFinite(element) && !isFinite(diagonal[row]);
  }
};

template <class T>
struct InvertBlock : Blocks<T> {
  int64_t* fromSingular;  ///< The rows from the first singular block to the end.

  /// A large block takes a whole block of threads, or their memory would not fit.
  [[nodiscard]] TeamShape shape() const {
    const int size = this->size;
    return {size > 16 ? 2 * warpLanes : lanesFor(size),
            start() + size * size * static_cast<int>(sizeof(T))};
  }

  SPGPU_INLINE void operator()(const Team& team, int64_t block) const {
    const int size = this->size;
    const auto top = static_cast<int>(block * size);
    const int order = this->sizeAt(top);
    T* dense = reinterpret_cast<T*>(team.memory + start());
    // The teams of a warp go in step, so a smaller last block is padded with the identity.
    team.each(0, size * size, [&](int place) {
      const int row = place % size;
      const int column = place / size;
      dense[row * size + column] = row < order && column < order
                                       ? this->at(top + row, column)
                                       : fromParts<T>(row == column ? 1 : 0, 0);
    });
    const Inversion<T> inverse(team, dense, size, 0);
    team.each(0, order * order, [&](int place) {
      const int row = place % order;
      this->at(top + row, place / order) = inverse(row, place / order);
      if (inverse.isDependent(row)) atomicRaise(fromSingular, this->rows - top);
    });
  }

  /// Of the block in a team's memory.
  [[nodiscard]] SPGPU_INLINE int start() const {
    return static_cast<int>(roundUp(Inversion<T>::bytes(this->size), 16));
  }
};

template <class T>
struct MultiplyRow : Blocks<T> {
  const T* x;
  T* y;
  Columns input;
  Columns output;
  Operation operation;

  SPGPU_HOST_DEVICE void operator()(int64_t index) const {
    const auto row = static_cast<int>(index);
    const int top = row / this->size * this->size;
    for (int column = 0; column < input.count; ++column) {
      T sum{};
      for (int place = 0; place < this->sizeAt(top); ++place) {
        const T element =
            operation == Operation::plain
                ? this->at(row, place)
                : conjugateIf(operation == Operation::adjoint, this->at(top + place, row - top));
        sum = multiplyAdd(element, x[column * input.pitch + top + place], sum);
      }
      y[column * output.pitch + row] = sum;
    }
  }
};

template <class T>
class Jacobi : public Preconditioner {
 public:
  Jacobi(const Space& space, const Origin& origin, int size)
      : Preconditioner(origin),
        matrix_(*origin.system->localMatrix()),
        values_(space, size),
        blocks_{values_[0], static_cast<int>(space.rows), size} {}

  [[nodiscard]] const void* diagonal() const override {
    return blocks_.size == 1 ? blocks_.values : nullptr;
  }
  [[nodiscard]] int64_t bytes() const override { return values_.bytes() + feed_.bytes(); }

 private:
  Arrays build(const Space& space) override {
    const Phase phase("inversion");
    collectively(space.ranks, [&] { invert(space); });
    if (!matrix_.isUpdatable()) feed_ = {};
    return Arrays::kept;
  }

  void multiply(const Space& space, Operation operation, const Columns& x,
                const Columns& y) override {
    forEach(space.queue(), space.rows,
            MultiplyRow<T>{blocks_, static_cast<const T*>(x.data), static_cast<T*>(y.data), x, y,
                           operation});
  }
  [[nodiscard]] bool needsPadding() const override { return false; }

  void invert(const Space& space) {
    if (feed_.slotMap.slots == 0)
      feed_ = {matrix_.slotsOfDiagonalBlocks(space.queue(), blocks_.size), {}};
    gatherValues(space.queue(), feed_, matrix_.storedValues(), space.type, blocks_.values);
    if (blocks_.size > 1) return invertBlocks(space.queue());
    const int64_t zero = findFirst(space.queue(), space.rows, FailsToInvert<T>{blocks_.values});
    require(zero == space.rows, "A has a zero on the diagonal in row ", zero,
            " (counted from 0), and the preconditioner must divide by it");
  }

  void invertBlocks(const Queue& queue) const {
    const auto fromSingular = Buffer<int64_t>::filled(queue, 1, 0);
    const InvertBlock<T> invertBlock{blocks_, fromSingular.data()};
    forEachTeam(queue, divideUp(blocks_.rows, blocks_.size), invertBlock.shape(), invertBlock);
    const auto top = static_cast<int>(blocks_.rows - fetch(queue, fromSingular.data()));
    require(top == blocks_.rows, "A's diagonal block of rows ", top, " to ",
            top + blocks_.sizeAt(top) - 1,
            " (counted from 0) is singular, and block-jacobi must invert it");
  }

  const Matrix& matrix_;
  Vectors<T> values_;
  Blocks<T> blocks_;
  Feed feed_;
};

}  // namespace

std::unique_ptr<Preconditioner> makeJacobi(const Space& space, const Preconditioner::Origin& origin,
                                           const PreconditionerOptions& /*options*/) {
  return makeTyped<Preconditioner, Jacobi>(space, origin, 1);
}

std::unique_ptr<Preconditioner> makeBlockJacobi(const Space& space,
                                                const Preconditioner::Origin& origin,
                                                const PreconditionerOptions& options) {
  return makeTyped<Preconditioner, Jacobi>(space, origin, options.jacobiBlock);
}

}  // namespace spgpu::solvers
