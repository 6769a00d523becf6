#include "mpi/matrix.hpp"

#include <cstring>

namespace spgpu::mpi {
namespace {

Bytes pick(const Queue& queue, ValuesView values, const Buffer<int64_t>& sources) {
  Bytes picked(queue, sources.size() * sizeOf(values.type));
  solvers::gatherRows(queue, values.type, {sources.data(), sources.size()},
                      {const_cast<void*>(values.data), 1, 1, 1}, picked.data());
  return picked;
}

/// A message that names a value counts it within the part.
void checkPart(spgpuStatus_t status, const Bytes& picked, bool isLocal) {
  try {
    relay(status);
  } catch (const Error& error) {
    if (picked.size() == 0 || std::strstr(error.what(), "values[") == nullptr) throw;
    fail(error.status(), "of the entries in ", isLocal ? "its own" : "other ranks'", " columns, ",
         error.what());
  }
}

/// Of packed rows. A single column is a vector, which has the fastest kernels.
spgpuLayout_t packedLayout(int64_t count) {
  return count == 1 ? SPGPU_COL_MAJOR : SPGPU_ROW_MAJOR;
}

void multiplyPart(spgpuHandle_t handle, spgpuMatrix_t matrix, Type type, const Product& product) {
  const auto leadingOf = [&](const Strided& block) {
    if (product.layout == SPGPU_ROW_MAJOR) return block.rowStride;
    return block.count > 1 ? block.columnStride : int64_t{INT32_MAX};
  };
  const auto call = [&](auto spmm, auto alpha, auto beta) {
    using Public = decltype(alpha);
    relay(spmm(handle, product.op, product.layout, product.x.count, alpha, matrix,
               static_cast<const Public*>(product.x.data), leadingOf(product.x), beta,
               static_cast<Public*>(product.y.data), leadingOf(product.y)));
  };
  const cuDoubleComplex alpha{product.alpha.real, product.alpha.imaginary};
  const cuDoubleComplex beta{product.beta.real, product.beta.imaginary};
  switch (type) {
    case Type::realFloat:
      return call(spgpuSspmm, static_cast<float>(alpha.x), static_cast<float>(beta.x));
    case Type::realDouble:
      return call(spgpuDspmm, alpha.x, beta.x);
    case Type::complexFloat:
      return call(spgpuCspmm, cuComplexDoubleToFloat(alpha), cuComplexDoubleToFloat(beta));
    case Type::complexDouble:
      return call(spgpuZspmm, alpha, beta);
  }
}

}  // namespace

DistributedMatrix::DistributedMatrix(spgpuHandle_t handle, std::unique_ptr<Communicator> ranks,
                                     const InputPattern& given, ValuesView values,
                                     const char* options)
    : ranks_(std::move(ranks)),
      device_(handle->device),
      type_(values.type),
      inputCount_(given.shape.entries) {
  const Queue queue = queueOf(handle);
  const std::vector<int64_t> rowBounds = ranks_->bounds(given.shape.rows);
  const std::vector<int64_t> columnBounds = ranks_->bounds(given.shape.cols);
  rows_ = {rowBounds[ranks_->rank()], rowBounds.back()};
  ranks_->firstRow = rows_.first;
  cols_ = {columnBounds[ranks_->rank()], columnBounds.back()};
  isSquare_ = rowBounds == columnBounds;

  Split parts;
  collectively(ranks_.get(), [&] { parts = split(queue, given, cols_.first, cols_.all); });
  HaloPlan plan = planHalo(*ranks_, columnBounds, parts.ghosts);
  collectively(ranks_.get(), [&] {
    options_ = distributedOptionTable().parse(options);
    store(handle, parts, given.shape.cols, values);
    boundaryRows_ = std::move(parts.boundary);
    ghosts_ = std::move(parts.ghosts);
    ranks_->transfer = options_.transfer;
    auto halo = std::make_unique<Halo>(queue, *ranks_, type_, std::move(plan));
    halo_ = halo.get();
    product_ =
        std::make_unique<solvers::DividedProduct>(queue, type_, boundaryRows_, std::move(halo));
    return isUpdatable() ? "updatable=yes" : "updatable=no";
  });
  allEntries_ = ranks_->total(local_.shape.entries + remote_.shape.entries);
}

void DistributedMatrix::store(spgpuHandle_t handle, const Split& parts, int cols,
                              ValuesView values) {
  const Queue queue = queueOf(handle);
  const Staged staged(queue, values.data, inputCount_ * sizeOf(values.type));
  const auto storePart = [&](Stored& stored, const Part& part, int64_t width,
                             const MatrixOptions& options) {
    const std::string words = matrixOptionTable().words(options);
    const bool hasAll = part.size() == inputCount_;
    if (!hasAll) stored.sources = toDevice(queue, part.sources);
    const Bytes picked = pick(queue, {values.type, staged.data()}, stored.sources);
    spgpuMatrix_t matrix = nullptr;
    checkPart(spgpuMatrixCreateCsr(handle, &matrix, static_cast<spgpuType_t>(values.type),
                                   part.rows(), width, part.size(), SPGPU_INDEX_64,
                                   part.offsets.data(), SPGPU_INDEX_32, part.columns.data(),
                                   hasAll ? staged.data() : picked.data(), 0, words.c_str()),
              picked, &stored == &local_);
    stored.matrix.reset(matrix);
    stored.shape = {static_cast<int>(part.rows()), static_cast<int>(width)};
    relay(spgpuMatrixGetSize(matrix, nullptr, nullptr, &stored.shape.entries));
    if (!isUpdatable()) stored.sources = {};
  };
  storePart(local_, parts.local, cols, options_.matrix);
  MatrixOptions forHalo = options_.matrix;
  forHalo.format = Format::automatic;
  forHalo.symmetry = Symmetry::unknown;
  storePart(remote_, parts.remote, static_cast<int64_t>(parts.ghosts.size()), forHalo);
}

void DistributedMatrix::setValues(spgpuHandle_t handle, const void* values) {
  const Queue queue = queueOf(handle);
  const Type type = type_;
  const Staged staged(queue, values, inputCount_ * sizeOf(type));
  for (const Stored* part : {&local_, &remote_}) {
    const Bytes picked = pick(queue, {type, staged.data()}, part->sources);
    checkPart(spgpuMatrixSetValues(handle, part->matrix.get(),
                                   picked.size() > 0 ? picked.data() : staged.data()),
              picked, part == &local_);
    if (picked.size() > 0 || staged.isCopy()) queue.wait();
  }
}

void DistributedMatrix::prepare(spgpuHandle_t handle, spgpuOperation_t op, spgpuLayout_t layout,
                                int64_t count) {
  // Every time: each handle, stream and solver has scratch of its own.
  relay(spgpuMatrixPrepare(handle, local(), op, layout, count));
  relay(spgpuMatrixPrepare(handle, remote_.matrix.get(), op, packedLayout(count), count));
  product_->reserve(queueOf(handle), count);
}

void DistributedMatrix::multiply(spgpuHandle_t handle, const Product& product) {
  const auto multiplyLocal = [&] { multiplyPart(handle, local(), type_, product); };
  const auto multiplyRemote = [&](const Strided& from, const Strided& to) {
    multiplyPart(handle, remote(), type_,
                 {product.op, packedLayout(from.count), product.alpha, {}, from, to});
  };
  if (product.x.count == 0) return;
  if (isZero(product.alpha)) return multiplyLocal();
  product_->multiply(queueOf(handle), product.op != SPGPU_OP_N, product.x, product.y,
                     {multiplyLocal, multiplyRemote});
}

}  // namespace spgpu::mpi
