#include "solvers/preconditioners/saddle_point.hpp"

#include "algebra/product.hpp"
#include "algebra/rows.cuh"
#include "algebra/submatrix.hpp"
#include "algebra/sum.hpp"
#include "engine/csr_source.hpp"

namespace spgpu::solvers {
namespace {

/// An unknown in many constraints couples them all. Meshes stay below A's own entries.
struct ComplementPolicy {
  static constexpr int64_t mostPerEntry = 16;
  static constexpr int64_t alwaysGranted = 1000000;
};

struct Signs {
  int64_t negative;
  int64_t zero;
};

Buffer<uint8_t> flagConstraints(const Queue& queue, const Matrix& matrix, const Hint& named) {
  const int count = matrix.shape().rows;
  const Buffer<RowSummary> summaries = matrix.summariseRows(queue);
  const RowSummary* rows = summaries.data();
  const auto signs = tally<Signs>(queue, count, [=] SPGPU_HOST_DEVICE(int64_t row, Signs & found) {
    const double diagonal = rows[row].diagonal;
    if (diagonal <= 0) atomicIncrease(diagonal < 0 ? &found.negative : &found.zero, 1);
  });
  const double rareSign = signs.zero > 0 ? 0 : 2 * signs.negative <= count ? -1 : 1;
  const double* marks = named ? elementsOf<double>(named->values) : nullptr;
  Buffer<uint8_t> flags(queue, count);
  uint8_t* flag = flags.data();
  const int64_t misfit = findFirst(queue, count, [=] SPGPU_HOST_DEVICE(int64_t row) {
    const double diagonal = rows[row].diagonal;
    const bool isSecond =
        marks != nullptr ? marks[row] != 0 : diagonal == 0 || diagonal * rareSign > 0;
    flag[row] = isSecond ? 1 : 0;
    return !isSecond && diagonal == 0;
  });
  require(misfit == count, "A has a zero on the diagonal in row ", misfit,
          " (counted from 0), which is not among its constraint rows");
  return flags;
}

template <class T>
struct DivideByDiagonal {
  TypedCsr<T> k;
  T* diagonal;
  T* values;

  SPGPU_INLINE void operator()(const Row& row) const {
    const T own = k.values[entryAt(k, row.index, row.index)];
    row.each([&](int64_t entry) { values[entry] = divide(values[entry], own); });
    if (row.leads()) diagonal[row.index] = own;
  }
};

/// Leaves K's diagonal, and spoils B.
Csr formComplement(const Queue& queue, const CsrRef& a, const Subset& first, const Subset& second,
                   const Csr& k, const Csr& b, const Csr& diagonal) {
  withWorkType(k.type, [&](auto zero) {
    using T = decltype(zero);
    forEachRow(queue, b.pattern.view(),
               DivideByDiagonal<T>{k.ref().as<T>(), elementsOf<T>(diagonal.values),
                                   elementsOf<T>(b.values)});
  });
  const Csr c = submatrix(queue, a, second, first);
  std::optional<ProductPattern> product = planProduct(
      queue, c.pattern.view(), b.pattern.view(), k.type,
      {ComplementPolicy::alwaysGranted + ComplementPolicy::mostPerEntry * a.pattern.entries});
  if (!product) {
    fail(Status::invalidArgument,
         "the Schur complement would be nearly dense, since an unknown is in too many constraints");
  }
  const Bytes values = multiplyValues(queue, c.ref(), b.ref(), *product);
  const Csr d = submatrix(queue, a, second, second);
  Csr sum{addPatterns(queue, d.pattern.view(), product->pattern.view(), k.type), k.type, {}};
  sum.values = {queue, sum.shape().entries * sizeOf(k.type)};
  addValues(queue, {1, 0}, d.ref(), {-1, 0}, {product->pattern.view(), {k.type, values.data()}},
            sum.pattern.view(), sum.values.data());
  return sum;
}

/// Null unless the hint has a row for each unknown.
Hint restrictHint(const Queue& queue, const Hint& hint, const Subset& subset) {
  if (!hint || hint->rows != subset.places.size()) return nullptr;
  const int64_t width = hint->values.size() / hint->rows / int64_t{sizeof(double)};
  DenseRows rows{
      subset.size(), hint->cols, {queue, subset.size() * width * int64_t{sizeof(double)}}};
  const int* members = subset.members.data();
  const double* from = elementsOf<double>(hint->values);
  double* to = elementsOf<double>(rows.values);
  forEach(queue, subset.size() * width, [=] SPGPU_HOST_DEVICE(int64_t index) {
    to[index] = from[members[index / width] * width + index % width];
  });
  return std::make_shared<const DenseRows>(std::move(rows));
}

}  // namespace

SaddlePoint splitSaddlePoint(const Queue& queue, const Matrix& matrix) {
  const Hints hints = matrix.hints();
  const Buffer<uint8_t> flags = flagConstraints(queue, matrix, hints.constraints);
  const Subset first = Subset::of(queue, flags, 0);
  const Subset second = Subset::of(queue, flags, 1);
  require(second.size() > 0,
          "A is no saddle point, as schur needs it to be: its diagonal has one sign and no zero, "
          "and no constraint rows are named");
  require(first.size() > 0, "all rows of A are constraints, so schur has no first block");

  const Type type = matrix.type();
  const Type work = workTypeOf(type);
  const CsrSource source(queue, matrix);
  const CsrSource::Reading a = source.read(queue, work);
  SaddlePoint parts{gatherMatrix(queue, type, first.members, a.pattern.rows),
                    gatherMatrix(queue, type, second.members, a.pattern.rows),
                    submatrix(queue, a, first, first),
                    {diagonalPattern(queue, first.size()), work,
                     Bytes(queue, int64_t{first.size()} * sizeOf(work))},
                    submatrix(queue, a, first, second),
                    {},
                    {}};
  parts.complement = formComplement(queue, a, first, second, parts.first,
                                    submatrix(queue, a, first, second), parts.firstDiagonal);
  for (Csr* part : {&parts.first, &parts.firstDiagonal, &parts.coupling, &parts.complement}) {
    if (type != work) part->values = part->valuesAs(queue, type);
    part->type = type;
  }
  parts.hints.coordinates = restrictHint(queue, hints.coordinates, first);
  parts.hints.nearNullSpace = restrictHint(queue, hints.nearNullSpace, first);
  return parts;
}

}  // namespace spgpu::solvers
