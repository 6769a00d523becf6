// The prepared matrix: a layout with its values, and the same for its transpose once needed.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "engine/hints.hpp"
#include "engine/options.hpp"
#include "engine/product_shape.hpp"
#include "formats/csr.hpp"

namespace spgpu {

struct ClusteredCopy;
struct Recovered;
struct StoredMatrix;
class Triangle;
enum class Side;

class Matrix {
 public:
  /// `values` may lie on the host or on any GPU. The work has finished on return.
  Matrix(const Queue& queue, const InputPattern& pattern, ValuesView values,
         const MatrixOptions& options);
  /// Takes over one on the queue's device, without checking it again. If its values are already
  /// rounded for storage=fp32, `type` is that of its products.
  Matrix(const Queue& queue, Csr matrix, const MatrixOptions& options,
         std::optional<Type> type = {});
  ~Matrix();

  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] Type storedType() const { return options_.singleStorage ? singleOf(type_) : type_; }
  [[nodiscard]] const Shape& shape() const;
  /// How many values creation was given, duplicates included.
  [[nodiscard]] int64_t inputCount() const { return inputCount_; }
  [[nodiscard]] bool isUpdatable() const { return options_.updatable; }

  struct Facts {
    Format format;
    const char* reason;
    int64_t bytes;
    int64_t transposeBytes;
    int64_t updateBytes;
  };
  [[nodiscard]] Facts facts() const;

  [[nodiscard]] const StoredMatrix& stored() const { return *stored_; }
  [[nodiscard]] ValuesView storedValues() const;
  /// Null until it is built. It is `stored` itself if the matrix has a symmetry.
  [[nodiscard]] const StoredMatrix* transposeIfBuilt() const { return transposeReady_.load(); }
  /// Several threads may ask at once.
  const StoredMatrix& transposed(const Queue& queue);
  /// Whether products must conjugate the values of `stored` or `transposed`, once that is built.
  [[nodiscard]] bool conjugates(Operation operation) const;

  /// Of `stored` or `transposed`, for products with several columns. Null if it would not pay, has
  /// no room, or cannot be built under a capture. Several threads may ask at once.
  const ClusteredCopy* clusteredCopyOf(const Queue& queue, const StoredMatrix& matrix) const;

  /// Of a square matrix, and ready for that operation. Several threads may ask at once.
  Triangle& triangle(const Queue& queue, Side side, Operation operation);
  /// Throws if the diagonal has a zero, as that triangle finds. It waits only after new values, and
  /// under capture leaves those unchecked.
  void requireDiagonal(const Queue& queue, Side side);

  void setValues(const Queue& queue, const void* values);
  /// The same, from a function that queues the writing of values of that type, in the order of
  /// `toCsr`. Only for a matrix that was made from a Csr, and not under capture.
  void computeValues(const Queue& queue, Type type, const std::function<void(void*)>& compute);

  [[nodiscard]] Hints hints() const;
  void setHint(Hint Hints::*which, Hint hint);

  /// Differs from its last value if the values or hints have changed since. Once a graph can change
  /// them, finding that out waits for the queue; under capture the answer is then unknown.
  [[nodiscard]] std::optional<int64_t> revision(const Queue& queue) const;

  /// On the matrix's device, in the type of its products.
  [[nodiscard]] Csr toCsr(const Queue& queue) const;
  /// Where `storedValues` has the square blocks on the diagonal: see diagonalBlockSlots.
  [[nodiscard]] SlotMap slotsOfDiagonalBlocks(const Queue& queue, int size) const;
  /// Queues the gathering of those slots, in the type of its products.
  [[nodiscard]] Bytes valuesAt(const Queue& queue, SlotMap map) const;
  /// Queues it.
  [[nodiscard]] Buffer<RowSummary> summariseRows(const Queue& queue) const;

 private:
  /// Checks the options against the entries, and stores them.
  void create(const Queue& queue, Canonical canonical, ValuesView values, Bytes* spare = nullptr);
  /// If `values` are those of `spare`, it may take them in place of a copy.
  [[nodiscard]] std::unique_ptr<StoredMatrix> store(const Queue& queue, Canonical canonical,
                                                    ValuesView values, const MatrixOptions& options,
                                                    Bytes* spare = nullptr) const;
  [[nodiscard]] bool takesAsTheyAre(const StoredMatrix& matrix, Type type) const;
  void place(const Queue& queue, const StoredMatrix& matrix, ValuesView values) const;
  /// Queues the updating of the transpose, the clustered copies and the triangles from the stored
  /// values.
  void updateCopies(const Queue& queue) const;
  [[nodiscard]] std::unique_ptr<StoredMatrix> buildTranspose(const Queue& queue,
                                                             Recovered recovered) const;
  /// Lets the matrix serve as its own transpose, unless the symmetry is unknown.
  void adopt(Symmetry symmetry);
  /// Throws if new values break a symmetry that was declared.
  void checkSymmetry(const Queue& queue, ValuesView values) const;

  int device_;
  Type type_;
  MatrixOptions options_;
  int64_t inputCount_;
  std::unique_ptr<StoredMatrix> stored_;
  Buffer<int64_t> mirrors_;                ///< Only to check new values for a declared symmetry.
  Symmetry symmetry_ = Symmetry::unknown;  ///< Written before the next, and never after.
  std::atomic<const StoredMatrix*> transposeReady_{nullptr};

  mutable std::mutex mutex_;  ///< For all that follows.
  std::unique_ptr<StoredMatrix> transpose_;
  std::array<std::unique_ptr<Triangle>, 2> triangles_;  ///< By their side.
  std::optional<int64_t> checkedRevision_;              ///< The last whose diagonal had no zero.
  Hints hints_;
  mutable int64_t updates_ = 0;
  /// A flag on the device that a graph sets when it replays an update. Empty until one is captured.
  Buffer<int> wasReplayed_;
};

}  // namespace spgpu
