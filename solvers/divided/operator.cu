#include "solvers/divided/operator.hpp"

#include <algorithm>

#include "algebra/rows.cuh"

namespace spgpu::solvers {
namespace {

template <class T>
struct AddBorder {
  TypedCsr<T> border;
  const int* rows;
  const T* halo;
  double alpha;
  Columns y;

  SPGPU_INLINE void operator()(const Row& row) const {
    for (int column = 0; column < y.count; ++column) {
      T sum{};
      row.each([&](int64_t entry) {
        sum = multiplyAdd(border.values[entry],
                          halo[int64_t{border.columns[entry]} * y.count + column], sum);
      });
      sum = row.sum(sum);
      if (!row.leads()) continue;
      T& element = static_cast<T*>(y.data)[column * y.pitch + rows[row.index]];
      element = multiplyAdd(fromParts<T>(alpha, 0.0), sum, element);
    }
  }
};

}  // namespace

DividedOperator::DividedOperator(const Queue& queue, std::shared_ptr<Matrix> own, EntryList border,
                                 const Division& columns)
    : Operator(own->shape().rows, own->shape().cols), own_(makeOperator(own)) {
  // A division has the ghosts of a whole level, and one matrix needs only some.
  std::vector<int64_t> ghosts;
  for (ListedEntry& entry : border) ghosts.push_back(entry.column = columns.globalOf(entry.column));
  std::sort(ghosts.begin(), ghosts.end());
  ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());

  std::vector<int> rows;
  for (ListedEntry& entry : border) {
    if (rows.empty() || rows.back() != entry.row) rows.push_back(static_cast<int>(entry.row));
    entry.row = static_cast<int64_t>(rows.size()) - 1;
    entry.column = std::lower_bound(ghosts.begin(), ghosts.end(), entry.column) - ghosts.begin();
  }
  border_ = assemble(queue, static_cast<int>(rows.size()), static_cast<int>(ghosts.size()),
                     own->type(), border);
  borderRows_ = toDevice(queue, rows);
  halo_ = columns.ranks().planHalo(queue, own->type(), columns.bounds(), ghosts);
}

void DividedOperator::multiplyAndAdd(const Space& space, const Terms& terms, const Columns& x,
                                     const Columns& y) {
  if (terms.operation != Operation::plain)
    fail(Status::unsupported, "amg has no transpose on several ranks");
  const void* halo = halo_->fetch(space.queue(), x, [&] { own_->apply(space, x, y, terms); });
  withType(space.type, [&](auto zero) {
    using T = decltype(zero);
    forEachRow(space.queue(), border_.pattern.view(),
               AddBorder<T>{border_.ref().as<T>(), borderRows_.data(), static_cast<const T*>(halo),
                            terms.alpha, y});
  });
}

}  // namespace spgpu::solvers
