// The small side of GMRES. Each step brings a block column of the Hessenberg matrix H, and makes
// it triangular at once, so that the residuals are known without solving for the solution.
#pragma once

#include "solvers/krylov/small.cuh"

namespace spgpu::solvers {

template <class T>
struct Orthogonalisation {
  Small<DoubleOf<T>> upper;  ///< U of the first pass.
  uint32_t kept;             ///< The columns of the newest block of the basis that are not zero.
  alignas(cuda::widestAccess) T gram[widestBlock * widestBlock];
  T scaling[widestBlock * widestBlock];  ///< U⁻¹ of the latest pass.
};

/// One step, in which W is orthogonalised against the `known` columns of the basis V before it.
template <class T>
struct ArnoldiStep {
  using Number = DoubleOf<T>;
  ProgressOf progress;
  Orthogonalisation<T>* state;
  T* passes[2];        ///< VᴴW above WᴴW, as each pass of Gram-Schmidt found them.
  Number* triangle;    ///< What has become of H,
  Number* rightSides;  ///< and of the first residuals' coordinates,
  Number* rotations;   ///< by a unitary matrix of two blocks each way for each step.
  int64_t pitch;       ///< Of the first two.
  int width;
  int known;

  [[nodiscard]] SPGPU_INLINE Number found(int pass, int row, int column) const {
    return convert<Number>(passes[pass][column * (known + width) + row]);
  }
  [[nodiscard]] SPGPU_INLINE double squaresOf(int pass, int column) const {
    return realPart(found(pass, known + column, column));
  }
  SPGPU_INLINE void leaveScaling(const Cholesky<Number>& cholesky) const {
    forEachElement(width, width, [&](int row, int column) {
      state->scaling[column * width + row] = convert<T>(cholesky.inverse(row, column));
    });
  }
};

/// Between the passes, a block's columns are made roughly orthonormal among themselves.
template <class T>
struct Normalise : ArnoldiStep<T> {
  using Room = Cholesky<DoubleOf<T>>;
  using ArnoldiStep<T>::state;
  using ArnoldiStep<T>::width;

  SPGPU_HOST_DEVICE void operator()(Room& cholesky) const {
    if (!isRunning(this->progress)) return;
    cholesky.factorise(
        width,
        [&](int row, int column) {
          return convert<DoubleOf<T>>(state->gram[column * width + row]);
        },
        [&](int column, double diagonal) {
          return leastOwnShare<T> * diagonal + noiseShare<T> * this->squaresOf(0, column);
        });
    this->leaveScaling(cholesky);
    forEachElement(width, width, [&](int row, int column) {
      state->upper(row, column) = cholesky.upper(row, column);
    });
  }
};

/// After the second pass: finishes the new column of H, and makes the stopping test.
template <class T>
struct Extend : ArnoldiStep<T> {
  using Base = ArnoldiStep<T>;
  using Number = DoubleOf<T>;
  using Base::known;
  using Base::pitch;
  using Base::state;
  using Base::width;

  struct Room {
    Cholesky<Number> cholesky;
    /// Two blocks of rows: of H's column, of the right-hand sides, and of the identity.
    Small<Number, 2 * widestBlock, 4 * widestBlock> panel;
    double norms[widestBlock];
  };

  SPGPU_HOST_DEVICE void operator()(Room& room) const {
    if (!isRunning(this->progress)) return;
    const uint32_t keptBefore = state->kept;
    const auto findings = factorise(room.cholesky);
    this->leaveScaling(room.cholesky);
    lanes::once([&] { state->kept = findings.kept; });
    const bool overflowed = lanes::vote([&](int lane) {
                              return lane < width && !std::isfinite(this->squaresOf(0, lane));
                            }) != 0;
    if (overflowed || !findings.isFinite) return stop(Outcome::notFinite);
    if (known == 0) {
      return forEachElement(width, width, [&](int row, int column) {
        this->rightSides[column * pitch + row] = withFirstPass(room.cholesky.upper, row, column);
      });
    }
    fillPanel(room);
    for (int column = 0; column < width; ++column) {
      if (hasBit(keptBefore, column) && !reflect(room, column)) return stop(Outcome::breakdown);
    }
    emptyPanel(room);
  }

 private:
  SPGPU_INLINE void stop(Outcome outcome) const {
    lanes::once([&] { this->progress.stop(outcome); });
  }

  /// What the second pass takes from W is small, so the Gram matrix after it follows from that
  /// before it by Pythagoras, with no further sum over rows.
  SPGPU_INLINE auto factorise(Cholesky<Number>& cholesky) const {
    const auto gram = [&](int row, int column) {
      return this->found(1, known + row, column) +
             -sumProducts(
                 known, [&](int index) { return conjugate(this->found(1, index, row)); },
                 [&](int index) { return this->found(1, index, column); });
    };
    return cholesky.factorise(width, gram, [&](int column, double /*diagonal*/) {
      const double noise = width == 1 ? noiseShare<T> * this->squaresOf(0, column) : 0;
      return leastOwnShare<T> * this->squaresOf(1, column) + noise;
    });
  }

  /// Takes coordinates of the second pass back to W as it was before Normalise.
  template <class Second>
  SPGPU_INLINE Number withFirstPass(const Second& second, int row, int column) const {
    return width == 1 ? second(row, column) : productAt(width, second, row, state->upper, column);
  }

  [[nodiscard]] SPGPU_INLINE Number& newColumn(int row, int column) const {
    return this->triangle[(known - width + column) * pitch + row];
  }
  [[nodiscard]] SPGPU_INLINE Number& rotation(int top, int row, int column) const {
    return this->rotations[(2 * int64_t{top} + column) * 2 * width + row];
  }

  /// Runs the new column through the earlier steps' rotations, which leaves its last two blocks.
  SPGPU_INLINE void fillPanel(Room& room) const {
    const auto second = [&](int row, int column) { return this->found(1, row, column); };
    forEachElement(known, width, [&](int row, int column) {
      newColumn(row, column) = this->found(0, row, column) + withFirstPass(second, row, column);
    });
    const int last = known - width;
    for (int top = 0; top < last; top += width) {
      forEachElement(2 * width, width, [&](int row, int column) {
        room.panel(row, column) = sumProducts(
            2 * width, [&](int index) { return rotation(top, row, index); },
            [&](int index) { return newColumn(top + index, column); });
      });
      forEachElement(2 * width, width, [&](int row, int column) {
        newColumn(top + row, column) = room.panel(row, column);
      });
    }
    forEachElement(2 * width, 4 * width, [&](int row, int column) {
      Number& element = room.panel(row, column);
      if (column >= 2 * width) {
        element = fromParts<Number>(column - 2 * width == row ? 1 : 0, 0);
      } else if (column >= width) {
        element = row < width ? this->rightSides[(column - width) * pitch + last + row] : Number{};
      } else {
        element = row < width ? newColumn(last + row, column)
                              : withFirstPass(room.cholesky.upper, row - width, column);
      }
    });
  }

  /// Householder's reflection that clears a column below its diagonal. False if the operator has
  /// mapped that column of the basis onto the images of the others.
  SPGPU_INLINE bool reflect(Room& room, int pivot) const {
    auto& panel = room.panel;
    double squares = 0;
    for (int row = pivot; row < 2 * width; ++row) squares = addSquare(panel(row, pivot), squares);
    if (squares <= noiseShare<T> * this->squaresOf(0, pivot)) return false;
    const double norm = std::sqrt(squares);
    const Number head = panel(pivot, pivot);
    const double size = modulus(head);
    const Number shift = size > 0 ? scaled(head, norm / size) : fromParts<Number>(norm, 0.0);
    const auto mirror = [&](int row) { return row == pivot ? head + shift : panel(row, pivot); };
    forEachElement(1, 4 * width - pivot - 1, [&](int /*row*/, int offset) {
      const int column = pivot + 1 + offset;
      const Number along = sumProducts(
          2 * width - pivot, [&](int index) { return conjugate(mirror(pivot + index)); },
          [&](int index) { return panel(pivot + index, column); });
      const Number factor = scaled(along, -1 / (norm * (norm + size)));
      for (int row = pivot; row < 2 * width; ++row)
        panel(row, column) = multiplyAdd(factor, mirror(row), panel(row, column));
    });
    lanes::once([&] { panel(pivot, pivot) = -shift; });
    return true;
  }

  SPGPU_INLINE void emptyPanel(Room& room) const {
    const int last = known - width;
    forEachElement(2 * width, 4 * width, [&](int row, int column) {
      const Number element = room.panel(row, column);
      if (column >= 2 * width) {
        rotation(last, row, column - 2 * width) = element;
      } else if (column >= width) {
        this->rightSides[(column - width) * pitch + last + row] = element;
      } else {
        newColumn(last + row, column) = row <= column ? element : Number{};
      }
    });
    forEachElement(1, width, [&](int /*row*/, int column) {
      double squares = 0;
      for (int row = width; row < 2 * width; ++row)
        squares = addSquare(room.panel(row, width + column), squares);
      room.norms[column] = std::sqrt(squares);
    });
    lanes::once([&] {
      for (int column = 0; column < width; ++column)
        this->progress.record(room.norms[column], column);
    });
  }
};

}  // namespace spgpu::solvers
