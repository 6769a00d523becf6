#include "solvers/divided/operator.hpp"

#include <algorithm>

#include "engine/multiply.hpp"

namespace spgpu::solvers {

DividedOperator::DividedOperator(const Queue& queue, const std::shared_ptr<Matrix>& own,
                                 EntryList border, const Division& columns)
    : Operator(own->shape().rows, own->shape().cols), own_(makeOperator(own)) {
  // A division has the ghosts of a whole level, and one matrix needs only some.
  std::vector<int64_t> ghosts;
  for (ListedEntry& entry : border) ghosts.push_back(entry.column = columns.globalOf(entry.column));
  std::sort(ghosts.begin(), ghosts.end());
  ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());

  std::vector<int64_t> rows;
  for (ListedEntry& entry : border) {
    if (rows.empty() || rows.back() != entry.row) rows.push_back(entry.row);
    entry.row = static_cast<int64_t>(rows.size()) - 1;
    entry.column = std::lower_bound(ghosts.begin(), ghosts.end(), entry.column) - ghosts.begin();
  }
  MatrixOptions options;
  options.format = Format::csr;
  options.ignoresValues = true;
  border_ = std::make_unique<Matrix>(queue,
                                     assemble(queue, static_cast<int>(rows.size()),
                                              static_cast<int>(ghosts.size()), own->type(), border),
                                     options);
  product_ = std::make_unique<DividedProduct>(
      queue, own->type(), rows,
      columns.ranks().planHalo(queue, own->type(), columns.bounds(), ghosts));
  product_->reserve(queue, 1);
}

void DividedOperator::multiplyAndAdd(const Space& space, const Terms& terms, const Columns& x,
                                     const Columns& y) {
  const auto multiplyBorder = [&](const Strided& from, const Strided& to) {
    withType(space.type, [&](auto zero) {
      using T = decltype(zero);
      // A single column is a vector, which has the fastest kernels.
      const Order order = x.count == 1 ? Order::columnMajor : Order::rowMajor;
      const Block<T> result{static_cast<T*>(to.data), to.rowStride, 1};
      spgpu::multiply<T>(
          space.context, *border_, {terms.operation, order, x.count},
          {static_cast<const T*>(from.data), from.rowStride, 1},
          {fromParts<T>(terms.alpha, 0.0), zero, {result.data, to.rowStride, 1}, result});
    });
  };
  product_->reserve(space.queue(), x.count);
  product_->multiply(space.queue(), terms.operation != Operation::plain,
                     {x.data, 1, x.pitch, x.count}, {y.data, 1, y.pitch, y.count},
                     {[&] { own_->apply(space, x, y, terms); }, multiplyBorder});
}

}  // namespace spgpu::solvers
