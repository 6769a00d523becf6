// Linear maps: a system, its preconditioner, and whatever those are made of.
#pragma once

#include <functional>
#include <memory>

#include "engine/matrix.hpp"
#include "engine/product_shape.hpp"
#include "solvers/core/space.hpp"

namespace spgpu::solvers {

/// y = alpha·op(A)·x + beta·z, where z may be y. A beta of 0 does not read z.
struct Terms {
  Operation operation = Operation::plain;
  double alpha = 1;
  double beta = 0;
  Columns z{};
};

/// Numbers in double precision, whose sums are wᴴy and yᴴy.
struct PartialDots {
  const void* dots;
  const void* squares;
  int64_t count;
};

struct WantedDots {
  const void* w;
  Vectors<double>& room;  ///< For their parts. The operator enlarges it if need be.
};

/// The entries that join a rank's rows to the unknowns of other ranks.
struct Border {
  const Matrix* matrix;
  const std::vector<int64_t>& rows;     ///< The rank's row for each of the matrix's,
  const std::vector<int64_t>& columns;  ///< and the global column.
};

class Operator {
 public:
  /// Of this rank.
  Operator(int64_t rows, int64_t cols) : rows_(rows), cols_(cols) {}
  virtual ~Operator() = default;

  [[nodiscard]] int64_t rows() const { return rows_; }
  [[nodiscard]] int64_t cols() const { return cols_; }
  /// On every rank.
  [[nodiscard]] virtual bool isSquare() const { return rows_ == cols_; }
  [[nodiscard]] virtual bool hasTranspose() const { return !hasCallbacks(); }

  /// Queues it. A residual is {plain, -1, 1, b}, and a correction {plain, 1, 1, y}.
  void apply(const Space& space, const Columns& x, const Columns& y, const Terms& terms = {}) {
    if (terms.alpha == 1 && terms.beta == 0) return multiply(space, terms.operation, x, y);
    multiplyAndAdd(space, terms, x, y);
  }

  /// The same for one column and no transpose, with this rank's dots if they come for free, and
  /// else none.
  virtual PartialDots applyWithDots(const Space& space, const Columns& x, const Columns& y,
                                    const WantedDots& /*wanted*/, const Terms& terms) {
    apply(space, x, y, terms);
    return {};
  }

  /// The entries that join this rank's rows to each other, if they are stored.
  [[nodiscard]] virtual const Matrix* localMatrix() const { return nullptr; }
  /// The rest of them, if it is a matrix that is divided among ranks.
  [[nodiscard]] virtual const Border* border() const { return nullptr; }

  /// Null unless it is the adjoint of another, whose entries may be stored.
  [[nodiscard]] virtual const Operator* original() const { return nullptr; }

  /// Non-null if that is all there is to it, so that a pass can apply it in passing.
  [[nodiscard]] virtual const void* diagonal() const { return nullptr; }

  /// The bytes that a GPU could move in the time that applying it takes, if that is far more than
  /// a product with the system. A solver then queues fewer iterations blindly.
  [[nodiscard]] virtual int64_t cost() const { return 0; }

  /// Whether it runs a caller's code, which may do something else next time.
  [[nodiscard]] virtual bool hasCallbacks() const { return false; }

 protected:
  /// y = op(A)·x
  virtual void multiply(const Space& space, Operation operation, const Columns& x,
                        const Columns& y) = 0;
  /// Unless an operator can do it in one pass, this multiplies into work columns first.
  virtual void multiplyAndAdd(const Space& space, const Terms& terms, const Columns& x,
                              const Columns& y);

 private:
  int64_t rows_;
  int64_t cols_;
};

using ApplyFunction = std::function<void(const Columns& x, const Columns& y)>;

std::shared_ptr<Operator> makeOperator(std::shared_ptr<Matrix> matrix);
/// It takes over the arrays.
std::shared_ptr<Operator> makeOperator(const Queue& queue, Csr matrix);
/// Square, and without a transpose.
std::shared_ptr<Operator> makeOperator(int64_t rows, ApplyFunction function);

/// Aᴴ, for vectors of that type. A complex one has no plain transpose.
std::shared_ptr<Operator> adjointOf(std::shared_ptr<Operator> original, Type type);

/// Of an operator that is a matrix, with its transpose.
int64_t bytesOf(const Operator& matrix);

}  // namespace spgpu::solvers
