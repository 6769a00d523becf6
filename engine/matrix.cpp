#include "engine/matrix.hpp"

#include "engine/clustering.hpp"
#include "engine/csr_source.hpp"
#include "engine/stored_matrix.hpp"
#include "engine/triangle.hpp"
#include "runtime/error.hpp"
#include "runtime/phases.hpp"
#include "runtime/scratch.hpp"

namespace spgpu {

Matrix::Matrix(const Queue& queue, const InputPattern& pattern, ValuesView values,
               const MatrixOptions& options)
    : device_(queue.device),
      type_(values.type),
      options_(options),
      inputCount_(pattern.shape.entries) {
  Canonical canonical = inPhase("sorting", [&] { return canonicalize(queue, pattern); });
  const Staged staged(queue, values.data, inputCount_ * sizeOf(type_));
  create(queue, std::move(canonical), {type_, staged.data()});
}

Matrix::Matrix(const Queue& queue, Csr matrix, const MatrixOptions& options,
               std::optional<Type> type)
    : device_(queue.device),
      type_(type.value_or(matrix.type)),
      options_(options),
      inputCount_(matrix.shape().entries) {
  create(queue, {std::move(matrix.pattern), {}}, matrix.valuesView(), &matrix.values);
}

Matrix::~Matrix() = default;

const Shape& Matrix::shape() const {
  return stored_->shape;
}

ValuesView Matrix::storedValues() const {
  return {storedType(), stored_->values.data(), stored_->choice.isUniform};
}

Matrix::Facts Matrix::facts() const {
  const std::lock_guard lock(mutex_);
  Facts facts{
      stored_->choice.format, stored_->choice.reason.c_str(), stored_->bytes(),
      transpose_ ? transpose_->bytes() : 0,
      stored_->feed.bytes() + mirrors_.bytes() + (transpose_ ? transpose_->feed.bytes() : 0)};
  for (const std::unique_ptr<Triangle>& triangle : triangles_) {
    facts.transposeBytes += triangle ? triangle->bytes() : 0;
    facts.updateBytes += triangle ? triangle->updateBytes() : 0;
  }
  for (const StoredMatrix* matrix : {stored_.get(), transpose_.get()}) {
    if (matrix == nullptr || !matrix->clustered) continue;
    facts.transposeBytes += matrix->clustered->layout.bytes() + matrix->clustered->values.bytes();
    facts.updateBytes += matrix->clustered->feed.bytes();
  }
  return facts;
}

void Matrix::create(const Queue& queue, Canonical canonical, ValuesView values, Bytes* spare) {
  const Phase phase("storage");
  const bool isDeclared = options_.symmetry != Symmetry::unknown;
  if (isDeclared) {
    const PatternView pattern = canonical.pattern.view();
    requireSymmetry(queue, pattern, {canonical.inputMap, values}, options_.symmetry);
    if (options_.updatable) mirrors_ = findMirrors(queue, pattern);
  }
  stored_ = store(queue, std::move(canonical), values, options_, spare);
  if (!options_.ignoresValues) adopt(isDeclared ? options_.symmetry : stored_->choice.symmetry);
}

void Matrix::adopt(Symmetry symmetry) {
  symmetry_ = symmetry;
  if (symmetry != Symmetry::unknown) transposeReady_ = stored_.get();
}

bool Matrix::conjugates(Operation operation) const {
  if (operation == Operation::plain) return false;
  return (operation == Operation::adjoint) != (symmetry_ == Symmetry::hermitian);
}

void Matrix::checkSymmetry(const Queue& queue, ValuesView values) const {
  if (mirrors_.size() > 0)
    requireSymmetry(queue, mirrors_, {stored_->feed.inputMap, values}, options_.symmetry);
}

std::unique_ptr<StoredMatrix> Matrix::store(const Queue& queue, Canonical canonical,
                                            ValuesView values, const MatrixOptions& options,
                                            Bytes* spare) const {
  auto matrix = std::make_unique<StoredMatrix>();
  matrix->shape = canonical.pattern.shape();
  matrix->feed.inputMap = std::move(canonical.inputMap);
  matrix->choice =
      chooseLayout(queue, Hardware::of(queue.device), std::move(canonical.pattern),
                   {matrix->feed.inputMap, values}, type_, options, matrix->feed.slotMap);
  if (spare != nullptr && takesAsTheyAre(*matrix, values.type)) {
    matrix->values = std::move(*spare);
  } else {
    matrix->values = {queue, matrix->feed.slotMap.slots * sizeOf(storedType())};
    place(queue, *matrix, values);
  }
  if (matrix->choice.isUniform) {
    matrix->uniformValue = withType(storedType(), [&](auto zero) {
      return convert<ComplexDouble>(fetch(queue, elementsOf<decltype(zero)>(matrix->values)));
    });
  }
  queue.wait();
  if (!options.updatable) matrix->feed = {};
  return matrix;
}

bool Matrix::takesAsTheyAre(const StoredMatrix& matrix, Type type) const {
  return matrix.choice.format == Format::csr && !matrix.choice.isUniform && type == storedType();
}

void Matrix::place(const Queue& queue, const StoredMatrix& matrix, ValuesView values) const {
  if (values.type != storedType()) requireSingleRange(queue, matrix.feed, values);
  gatherValues(queue, matrix.feed, values, storedType(), matrix.values.data());
}

std::unique_ptr<StoredMatrix> Matrix::buildTranspose(const Queue& queue,
                                                     Recovered recovered) const {
  constexpr double mostGrowth = 4;
  constexpr double bytesAlwaysGranted = 16e6;
  Canonical canonical = transposeSlots(queue, std::exchange(recovered, {}));
  // A format that suits the rows can be hopeless for the columns: one full column ruins ELL. The
  // free memory has no say in this, or it would have one in the result's bits.
  MatrixOptions options = options_;
  if (isPadded(options.format) &&
      bytesInFormat(queue, canonical.pattern.view(), sizeOf(storedType()), options) >
          greater(mostGrowth * static_cast<double>(stored_->bytes()), bytesAlwaysGranted)) {
    options.format = Format::automatic;
  }
  return store(queue, std::move(canonical), storedValues(), options);
}

const StoredMatrix& Matrix::transposed(const Queue& queue) {
  if (const StoredMatrix* ready = transposeIfBuilt()) return *ready;
  const std::lock_guard lock(mutex_);
  if (const StoredMatrix* ready = transposeIfBuilt()) return *ready;
  require(wasReplayed_.size() == 0,
          "a captured spgpuMatrixSetValues would not update a transpose built now; prepare the "
          "transposed product before that capture");
  Recovered recovered = recoverPattern(queue, shape(), stored_->choice.layout);
  if (options_.trustsValues()) {
    InputMap slots{std::move(recovered.slots), {}};
    adopt(findSymmetry(queue, recovered.pattern.view(), {slots, storedValues()},
                       Equality::ofNumbers));
    if (symmetry_ != Symmetry::unknown) return *stored_;
    recovered.slots = std::move(slots.order);
  }
  transpose_ = buildTranspose(queue, std::move(recovered));
  transposeReady_ = transpose_.get();
  return *transpose_;
}

const ClusteredCopy* Matrix::clusteredCopyOf(const Queue& queue, const StoredMatrix& matrix) const {
  if (matrix.hasTriedClustering) return matrix.clustered.get();
  if (queue.isCapturing()) return nullptr;
  const std::lock_guard lock(mutex_);
  // A graph that sets the values would not know of a later copy.
  if (!matrix.hasTriedClustering && wasReplayed_.size() == 0)
    matrix.clustered = makeClusteredCopy(queue, matrix, storedType(), options_);
  matrix.hasTriedClustering = true;
  return matrix.clustered.get();
}

Triangle& Matrix::triangle(const Queue& queue, Side side, Operation operation) {
  const std::lock_guard lock(mutex_);
  std::unique_ptr<Triangle>& kept = triangles_.at(static_cast<size_t>(side));
  if (kept && kept->isPreparedFor(operation)) return *kept;
  if (queue.isCapturing()) {
    fail(Status::notPrepared,
         "the stream is being captured, and this triangle is not analysed; make "
         "this call once before the capture begins");
  }
  require(wasReplayed_.size() == 0,
          "a captured spgpuMatrixSetValues would not update a triangle built now; solve with it "
          "once before that capture");
  if (!kept) {
    const CsrSource source(queue, *this);
    SlotMap map;
    TriangleLayout layout = buildTriangle(queue, source.pattern(), side, DiagonalSlots::kept, map);
    followFeed(queue, source.feed(), map);
    auto made =
        std::make_unique<Triangle>(queue, std::move(layout), std::move(map), type_, isUpdatable());
    made->setValues(queue, storedValues());
    queue.wait();
    kept = std::move(made);
  }
  kept->prepare(queue, operation);
  return *kept;
}

void Matrix::requireDiagonal(const Queue& queue, Side side) {
  const Triangle& found = triangle(queue, side, Operation::plain);
  const std::optional<int64_t> now = revision(queue);
  const std::lock_guard lock(mutex_);
  if (now == checkedRevision_ || queue.isCapturing()) return;
  const int row = found.firstZeroOnDiagonal(queue);
  require(row == shape().rows, "A has a zero or no entry on the diagonal in row ", row,
          " (counted from 0), and the solve must divide by it");
  checkedRevision_ = now;
}

void Matrix::updateCopies(const Queue& queue) const {
  if (transpose_) place(queue, *transpose_, storedValues());
  for (const StoredMatrix* matrix : {stored_.get(), transpose_.get()}) {
    if (matrix != nullptr && matrix->clustered) updateClusteredCopy(queue, *matrix, storedType());
  }
  for (const std::unique_ptr<Triangle>& triangle : triangles_) {
    if (triangle) triangle->setValues(queue, storedValues());
  }
}

void Matrix::setValues(const Queue& queue, const void* values) {
  require(options_.updatable, "A was created without the option updatable=yes");
  const bool waits = storedType() != type_ || (inputCount_ > 0 && !isLocal(queue, values));
  const bool captured = queue.isCapturing();
  require(!waits || !captured,
          "the stream is being captured, so values must be on the matrix's GPU, and A must not "
          "have storage=fp32");
  const Staged staged(queue, values, inputCount_ * sizeOf(type_));
  if (!captured) checkSymmetry(queue, {type_, staged.data()});
  const std::lock_guard lock(mutex_);
  if (captured && wasReplayed_.size() == 0) wasReplayed_ = zerosAside<int>(device_, 1);
  place(queue, *stored_, {type_, staged.data()});
  updateCopies(queue);
  if (captured) {
    fillBytes(queue, wasReplayed_.data(), 1, wasReplayed_.bytes());
  } else {
    ++updates_;
  }
  if (waits) queue.wait();
}

void Matrix::computeValues(const Queue& queue, Type type,
                           const std::function<void(void*)>& compute) {
  const bool isInPlace = takesAsTheyAre(*stored_, type) && mirrors_.size() == 0;
  const Bytes values(queue, isInPlace ? 0 : shape().entries * sizeOf(type));
  compute(isInPlace ? stored_->values.data() : values.data());
  checkSymmetry(queue, {type, values.data()});
  const std::lock_guard lock(mutex_);
  if (!isInPlace) place(queue, *stored_, {type, values.data()});
  updateCopies(queue);
  ++updates_;
}

Hints Matrix::hints() const {
  const std::lock_guard lock(mutex_);
  return hints_;
}

void Matrix::setHint(Hint Hints::*which, Hint hint) {
  const std::lock_guard lock(mutex_);
  hints_.*which = std::move(hint);
  ++updates_;
}

std::optional<int64_t> Matrix::revision(const Queue& queue) const {
  const std::lock_guard lock(mutex_);
  if (wasReplayed_.size() == 0) return updates_;
  if (queue.isCapturing()) return {};
  if (fetch(queue, wasReplayed_.data()) != 0) {
    ++updates_;
    fillBytes(queue, wasReplayed_.data(), 0, wasReplayed_.bytes());
    queue.wait();
  }
  return updates_;
}

Bytes Matrix::valuesAt(const Queue& queue, SlotMap map) const {
  Bytes values(queue, map.slots * sizeOf(type_));
  gatherValues(queue, {std::move(map), {}}, storedValues(), type_, values.data());
  return values;
}

Csr Matrix::toCsr(const Queue& queue) const {
  Recovered recovered = recoverPattern(queue, shape(), stored_->choice.layout);
  return {std::move(recovered.pattern), type_,
          valuesAt(queue, {shape().entries, std::move(recovered.slots)})};
}

SlotMap Matrix::slotsOfDiagonalBlocks(const Queue& queue, int size) const {
  return diagonalBlockSlots(queue, shape(), stored_->choice.layout, size);
}

Buffer<RowSummary> Matrix::summariseRows(const Queue& queue) const {
  return spgpu::summariseRows(queue, shape(), stored_->choice.layout, storedValues());
}

}  // namespace spgpu
