// Where a solve's vectors live.
#pragma once

#include <memory>

#include "runtime/context.hpp"
#include "solvers/core/ranks.hpp"

namespace spgpu::solvers {

/// Column-major, in the solver's type.
struct Columns {
  void* data;
  int64_t pitch;
  int count = 1;
};

struct Space {
  Context& context;
  Type type;
  int64_t rows;  ///< Of this rank.
  Ranks* ranks;  ///< Null if it has all rows.

  [[nodiscard]] const Queue& queue() const { return context.queue(); }
  [[nodiscard]] Space withRows(int64_t count) const { return {context, type, count, ranks}; }
  /// The same rows, as if no other rank had any.
  [[nodiscard]] Space local() const { return {context, type, rows, nullptr}; }
  [[nodiscard]] Columns columnOf(const Columns& columns, int64_t index, int count = 1) const {
    return {static_cast<char*>(columns.data) + index * columns.pitch * sizeOf(type), columns.pitch,
            count};
  }
};

/// An odd number of cache lines, so that the columns do not all meet in one set of a cache.
inline int64_t pitchFor(int64_t rows, int elementBytes) {
  const int64_t line = 128 / elementBytes;
  return (divideUp(rows, line) | 1) * line;
}

/// Columns as passes need them, borrowed for one call from the scratch of its stream or solver. An
/// operator that works in these can serve several of those at once.
class WorkColumns {
 public:
  WorkColumns(const Space& space, int count)
      : pitch_(pitchFor(space.rows, sizeOf(space.type))),
        count_(count),
        lease_(space.context.scratch(), space.queue(), pitch_ * count * sizeOf(space.type)) {}

  [[nodiscard]] Columns all() const { return {lease_.data(), pitch_, count_}; }

 private:
  int64_t pitch_;
  int count_;
  Scratch::Lease lease_;
};

/// The same of its own, for code that does not know their type. They start as zeros.
class OwnColumns {
 public:
  OwnColumns() = default;
  OwnColumns(const Space& space, int count)
      : pitch_(pitchFor(space.rows, sizeOf(space.type))),
        count_(count),
        bytes_(Bytes::filled(space.queue(), pitch_ * count * sizeOf(space.type), 0)) {}

  [[nodiscard]] Columns all() const { return {bytes_.data(), pitch_, count_}; }

 private:
  int64_t pitch_ = 0;
  int count_ = 0;
  Bytes bytes_;
};

/// A solver's own columns, aligned and padded as passes need them. They start as zeros.
template <class T>
class Vectors {
 public:
  Vectors() = default;
  Vectors(const Space& space, int64_t count)
      : pitch_(pitchFor(space.rows, sizeof(T))),
        elements_(Buffer<T>::filled(space.queue(), pitch_ * count, 0)) {}

  [[nodiscard]] int64_t bytes() const { return elements_.bytes(); }
  [[nodiscard]] int64_t pitch() const { return pitch_; }
  [[nodiscard]] int64_t count() const { return elements_.size() / pitch_; }
  T* operator[](int64_t column) const { return elements_.data() + column * pitch_; }
  [[nodiscard]] Columns columns(int64_t first, int count = 1) const {
    return {(*this)[first], pitch_, count};
  }
  void clear(const Space& space, int64_t first, int64_t count) const {
    fillBytes(space.queue(), (*this)[first], 0, count * pitch_ * int64_t{sizeof(T)});
  }

 private:
  int64_t pitch_ = 1;
  Buffer<T> elements_;
};

/// A `Made<T>` for the space's type.
template <class Base, template <class> class Made, class... Arguments>
std::unique_ptr<Base> makeTyped(const Space& space, const Arguments&... arguments) {
  return withBuiltType(space.type, [&](auto zero) -> std::unique_ptr<Base> {
    return std::make_unique<Made<decltype(zero)>>(space, arguments...);
  });
}

}  // namespace spgpu::solvers
