// The prepared matrix: a layout with its values, and the same for its transpose once needed.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "engine/choice.hpp"

namespace spgpu {

struct StoredMatrix {
  Shape shape;
  Choice choice;
  Bytes values;
  Feed feed;  ///< Kept only if the values may change.

  [[nodiscard]] int64_t bytes() const { return bytesOf(choice.layout) + values.bytes(); }
};

/// A caller's CSR arrays to fill, on the host or on any GPU.
struct CsrTarget {
  bool wideOffsets;
  void* offsets;
  bool wideColumns;
  void* columns;
  void* values;
  int base;
};

class Matrix {
 public:
  /// `values` may lie on the host or on any GPU. The work has finished on return.
  Matrix(const Queue& queue, const InputPattern& pattern, ValuesView values,
         const MatrixOptions& options);

  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] Type storedType() const { return options_.singleStorage ? singleOf(type_) : type_; }
  /// How many values creation was given, duplicates included.
  [[nodiscard]] int64_t inputCount() const { return inputCount_; }
  [[nodiscard]] const StoredMatrix& stored() const { return stored_; }
  [[nodiscard]] ValuesView storedValues() const { return {storedType(), stored_.values.data()}; }
  [[nodiscard]] bool isUpdatable() const { return options_.updatable; }
  /// Differs from its last value if the values may have changed since. A graph can change them
  /// unseen, so once an update has been captured it differs every time.
  [[nodiscard]] int64_t revision() const;

  /// Null until it is built.
  [[nodiscard]] const StoredMatrix* transposeIfBuilt() const { return transposeReady_.load(); }
  /// Several threads may ask at once.
  const StoredMatrix& transposed(const Queue& queue);

  void setValues(const Queue& queue, const void* values);
  void exportCsr(const Queue& queue, const CsrTarget& target) const;
  void exportDiagonal(const Queue& queue, void* diagonal) const;

 private:
  [[nodiscard]] StoredMatrix store(const Queue& queue, Canonical canonical, ValuesView values,
                                   const MatrixOptions& options) const;
  void place(const Queue& queue, const StoredMatrix& matrix, ValuesView values) const;
  [[nodiscard]] StoredMatrix buildTranspose(const Queue& queue) const;
  void exportValues(const Queue& queue, SlotMap map, void* destination) const;

  int device_;
  Type type_;
  MatrixOptions options_;
  int64_t inputCount_;
  StoredMatrix stored_;
  std::mutex transposeMutex_;
  std::unique_ptr<StoredMatrix> transpose_;
  std::atomic<bool> updateIsCaptured_{false};
  mutable std::atomic<int64_t> updates_{0};
  std::atomic<const StoredMatrix*> transposeReady_{nullptr};
};

}  // namespace spgpu
