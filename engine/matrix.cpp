#include "engine/matrix.hpp"

#include "runtime/error.hpp"

namespace spgpu {

Matrix::Matrix(const Queue& queue, const InputPattern& pattern, ValuesView values,
               const MatrixOptions& options)
    : device_(queue.device),
      type_(values.type),
      options_(options),
      inputCount_(pattern.shape.entries) {
  Canonical canonical = canonicalize(queue, pattern);
  const Staged staged(queue, values.data, inputCount_ * sizeOf(type_));
  stored_ = store(queue, std::move(canonical), {type_, staged.data()}, options);
}

StoredMatrix Matrix::store(const Queue& queue, Canonical canonical, ValuesView values,
                           const MatrixOptions& options) const {
  const int valueBytes = sizeOf(storedType());
  StoredMatrix matrix;
  matrix.shape = canonical.pattern.shape();
  matrix.feed.inputMap = std::move(canonical.inputMap);
  matrix.choice =
      chooseLayout(queue, std::move(canonical.pattern), type_, options, matrix.feed.slotMap);
  matrix.values = {queue, matrix.feed.slotMap.slots * valueBytes};
  place(queue, matrix, values);
  queue.wait();
  if (!options.updatable) matrix.feed = {};
  return matrix;
}

void Matrix::place(const Queue& queue, const StoredMatrix& matrix, ValuesView values) const {
  if (values.type != storedType()) requireSingleRange(queue, matrix.feed, values);
  gatherValues(queue, matrix.feed, values, storedType(), matrix.values.data());
}

StoredMatrix Matrix::buildTranspose(const Queue& queue) const {
  constexpr double mostGrowth = 4;
  constexpr double bytesAlwaysGranted = 16e6;
  Canonical canonical =
      transposeSlots(queue, recoverPattern(queue, stored_.shape, stored_.choice.layout));
  // A format that suits the rows can be hopeless for the columns: one full column ruins ELL. The
  // free memory has no say in this, or it would have one in the result's bits.
  MatrixOptions options = options_;
  if (isPadded(options.format) &&
      bytesInFormat(queue, canonical.pattern.view(), sizeOf(storedType()), options) >
          greater(mostGrowth * static_cast<double>(stored_.bytes()), bytesAlwaysGranted)) {
    options.format = Format::automatic;
  }
  return store(queue, std::move(canonical), storedValues(), options);
}

const StoredMatrix& Matrix::transposed(const Queue& queue) {
  if (const StoredMatrix* ready = transposeIfBuilt()) return *ready;
  const std::lock_guard lock(transposeMutex_);
  if (transpose_) return *transpose_;
  require(!updateIsCaptured_,
          "a captured spgpuMatrixSetValues would not update a transpose built now; prepare the "
          "transposed product before that capture");
  transpose_ = std::make_unique<StoredMatrix>(buildTranspose(queue));
  transposeReady_ = transpose_.get();
  return *transpose_;
}

void Matrix::setValues(const Queue& queue, const void* values) {
  require(options_.updatable, "A was created without the option updatable=yes");
  const bool waits = storedType() != type_ || (inputCount_ > 0 && !isLocal(queue, values));
  const bool captured = queue.isCapturing();
  require(!waits || !captured,
          "the stream is being captured, so values must be on the matrix's GPU, and A must not "
          "have storage=fp32");
  const Staged staged(queue, values, inputCount_ * sizeOf(type_));
  const std::lock_guard lock(transposeMutex_);
  place(queue, stored_, {type_, staged.data()});
  if (transpose_) place(queue, *transpose_, storedValues());
  if (captured) updateIsCaptured_ = true;
  ++updates_;
  if (waits) queue.wait();
}

int64_t Matrix::revision() const {
  return updateIsCaptured_ ? ++updates_ : updates_.load();
}

void Matrix::exportValues(const Queue& queue, SlotMap map, void* destination) const {
  const Bytes values(queue, map.slots * sizeOf(type_));
  gatherValues(queue, {std::move(map), {}}, storedValues(), type_, values.data());
  copyBytes(queue, destination, values.data(), values.bytes());
}

void Matrix::exportCsr(const Queue& queue, const CsrTarget& target) const {
  Recovered recovered = recoverPattern(queue, stored_.shape, stored_.choice.layout);
  exportIndices(queue, recovered.pattern.view(), target.base, target.wideOffsets, target.offsets,
                target.wideColumns, target.columns);
  exportValues(queue, {stored_.shape.entries, std::move(recovered.slots)}, target.values);
}

void Matrix::exportDiagonal(const Queue& queue, void* diagonal) const {
  exportValues(queue, diagonalBlockSlots(queue, stored_.shape, stored_.choice.layout, 1), diagonal);
}

}  // namespace spgpu
