// Jacobi and block Jacobi. The inverse of each block is kept whole, so that applying it is a
// product without any dependence between rows.
#include "runtime/parallel.hpp"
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

template <class T>
SPGPU_INLINE void exchange(T& left, T& right) {
  const T kept = left;
  left = right;
  right = kept;
}

/// Gauss-Jordan elimination in place, with row pivoting. True if the block has no inverse.
template <class T>
struct FailsToInvert : Blocks<T> {
  SPGPU_HOST_DEVICE bool operator()(int64_t block) const {
    const auto top = static_cast<int>(block * this->size);
    const int order = this->sizeAt(top);
    const auto at = [&](int row, int column) -> T& { return this->at(top + row, column); };
    int pivots[largestJacobiBlock];
    for (int step = 0; step < order; ++step) {
      int& pivot = pivots[step] = step;
      for (int row = step + 1; row < order; ++row) {
        if (modulus(at(row, step)) > modulus(at(pivot, step))) pivot = row;
      }
      for (int column = 0; column < order; ++column) exchange(at(step, column), at(pivot, column));
      const T one = fromParts<T>(1, 0);
      const T inverse = divide(one, at(step, step));
      // NaN goes on, to be reported by the solve as what it is.
      if (isFinite(at(step, step)) && !isFinite(inverse)) return true;
      at(step, step) = one;
      for (int column = 0; column < order; ++column)
        at(step, column) = times(inverse, at(step, column));
      for (int row = 0; row < order; ++row) {
        if (row == step) continue;
        const T factor = -at(row, step);
        at(row, step) = {};
        for (int column = 0; column < order; ++column) {
          at(row, column) = multiplyAdd(factor, at(step, column), at(row, column));
        }
      }
    }
    for (int step = order - 1; step >= 0; --step) {
      for (int row = 0; row < order; ++row) exchange(at(row, step), at(row, pivots[step]));
    }
    return false;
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
    const int64_t count = divideUp(space.rows, blocks_.size);
    const int64_t singular = findFirst(space.queue(), count, FailsToInvert<T>{blocks_});
    const auto top = static_cast<int>(singular < count ? singular * blocks_.size : 0);
    require(singular == count || blocks_.size > 1, "A has a zero on the diagonal in row ", top,
            " (counted from 0), and the preconditioner must divide by it");
    require(singular == count, "A's diagonal block of rows ", top, " to ",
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
  return makeTyped<Preconditioner, Jacobi>(space, origin, options.blockSize);
}

}  // namespace spgpu::solvers
