#include "solvers/divided/product.hpp"

namespace spgpu::solvers {

DividedProduct::DividedProduct(const Queue& queue, Type type,
                               const std::vector<int64_t>& borderRows, std::unique_ptr<Halo> halo)
    : type_(type), borderRows_(toDevice(queue, borderRows)), halo_(std::move(halo)) {}

void DividedProduct::reserve(const Queue& queue, int64_t count) {
  halo_->reserve(queue, count);
  const int64_t bytes = borderRows_.size() * count * sizeOf(type_);
  if (bytes > packed_.size()) packed_ = {queue, bytes};
}

void DividedProduct::multiply(const Queue& queue, bool isTransposed, const Strided& x,
                              const Strided& y, const Parts& parts) {
  if (halo_->isEmpty()) return parts.own();
  const RowList rows{borderRows_.data(), borderRows_.size()};
  const Strided ghosts{halo_->ghosts(), x.count, 1, x.count};
  const Strided packed{packed_.data(), x.count, 1, x.count};
  halo_->awaitLastProduct(queue);
  if (isTransposed) {
    gatherRows(queue, type_, rows, x, packed.data);
    parts.border(packed, ghosts);
    halo_->giveBack(queue, y, parts.own);
  } else {
    halo_->receive(queue, x, parts.own);
    parts.border(ghosts, packed);
    addRows(queue, type_, rows, packed.data, y);
  }
  halo_->markEndOfProduct(queue);
}

}  // namespace spgpu::solvers
