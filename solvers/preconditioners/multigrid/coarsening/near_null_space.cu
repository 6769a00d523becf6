#include "solvers/preconditioners/multigrid/coarsening/near_null_space.hpp"

#include "runtime/parallel.hpp"

namespace spgpu::solvers {
namespace {

template <class T>
struct FillModes {
  Nodes nodes;
  int axes;  ///< Those that rotations turn into each other.
  int count;
  const double* coordinates;
  int dimensions;
  int rowsPerPoint;
  T* vectors;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    const int unknown = nodes.unknownOf(row);
    T* mode = vectors + row * count;
    for (int other = 0; other < nodes.size; ++other)
      *mode++ = fromParts<T>(other == unknown ? 1 : 0, 0);
    for (int to = 1; to < axes; ++to) {
      const double* point = coordinates + row / rowsPerPoint * dimensions;
      for (int from = 0; from < to; ++from)
        *mode++ = fromParts<T>(unknown == to ? point[from] : unknown == from ? -point[to] : 0, 0.0);
    }
  }
};

}  // namespace

NearNullSpace nearNullSpaceOf(const Queue& queue, const LevelMatrix& level, const Hints& hints,
                              int unknownsPerNode) {
  if (const Hint& given = hints.nearNullSpace) {
    return {unknownsPerNode, given->cols,
            Bytes::copyOf(queue, given->values.data(), given->values.size())};
  }
  const DenseRows* points = hints.coordinates.get();
  const int axes = points != nullptr ? lesser(points->cols, unknownsPerNode) : 0;
  const int count = unknownsPerNode + axes * (axes - 1) / 2;
  Bytes vectors(queue, int64_t{level.rows()} * count * sizeOf(level.type()));
  withWorkType(level.type(), [&](auto zero) {
    using T = decltype(zero);
    forEach(queue, level.rows(),
            FillModes<T>{{level, unknownsPerNode},
                         axes,
                         count,
                         axes > 0 ? elementsOf<double>(points->values) : nullptr,
                         axes > 0 ? points->cols : 0,
                         axes > 0 ? level.rows() / greater(points->rows, 1) : 1,
                         elementsOf<T>(vectors)});
  });
  return {unknownsPerNode, count, std::move(vectors)};
}

}  // namespace spgpu::solvers
