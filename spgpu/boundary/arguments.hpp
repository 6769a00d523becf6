// From the arguments of a call, in the public types, to checked ones in the library's own.
#pragma once

#include "kernels/product/product.hpp"
#include "kernels/vector/update.hpp"
#include "spgpu/boundary/boundary.hpp"

namespace spgpu {

// clang-format off
template <class Public> struct OwnType { using Type = Public; };
template <> struct OwnType<cuFloatComplex> { using Type = ComplexFloat; };
template <> struct OwnType<cuDoubleComplex> { using Type = ComplexDouble; };
// clang-format on

template <class Public>
using Own = typename OwnType<Public>::Type;

template <class Public>
Own<Public> own(Public value) {
  if constexpr (isComplex<Own<Public>>) {
    return {value.x, value.y};
  } else {
    return value;
  }
}

/// The letter of a call, its public type, and the real type that goes with that.
#define SPGPU_FOR_EACH_LETTER(STAMP) \
  STAMP(S, float, float)             \
  STAMP(D, double, double) STAMP(C, cuFloatComplex, float) STAMP(Z, cuDoubleComplex, double)

constexpr int64_t mostElements = int64_t{1} << 56;  // Their bytes can still be counted.

/// Classic calls do not ask the driver where each of their many arrays lies, which would slow a
/// small one down.
enum class Checks { classic, full };

class Checker {
 public:
  Checker(const Queue& queue, bool reachesPageableMemory, Checks checks)
      : queue_(queue), reachesPageableMemory_(reachesPageableMemory), checks_(checks) {}
  Checker(const Context& context, Checks checks)
      : Checker(context.queue(), context.properties().reachesPageableMemory, checks) {}

  /// Null, whatever was given, if the call will not read it.
  template <class Public>
  const Own<Public>* input(const char* name, const Public* array, bool read = true) const {
    if (!read) return nullptr;
    requireArray(name, array, 1, queue_.onHost() ? alignof(Own<Public>) : sizeof(Public));
    if (checks_ == Checks::full && !reaches(queue_, reachesPageableMemory_, array)) {
      fail(Status::invalidArgument, name, " is memory that ", describeDevice(queue_.device),
           " cannot reach; allocate it with spgpuMalloc");
    }
    return reinterpret_cast<const Own<Public>*>(array);
  }

  template <class Public>
  Own<Public>* output(const char* name, Public* array, bool written = true) const {
    return const_cast<Own<Public>*>(input(name, array, written));
  }

  /// For an array that may be NULL.
  template <class Public>
  const Own<Public>* optional(const char* name, const Public* array) const {
    return input(name, array, array != nullptr);
  }

 private:
  Queue queue_;
  bool reachesPageableMemory_;
  Checks checks_;
};

/// `subject` reads as in "<subject> double values".
template <class T>
void requireType(const char* subject, Type type) {
  require(type == typeOf<T>, subject, ' ', nameOf(type), " values, but this call is for ",
          nameOf(typeOf<T>));
}

/// Columns that are written must not overlap each other.
inline void requireApart(const char* pitchName, const Extent& extent) {
  require(extent.count <= 1 || greater(extent.pitch, -extent.pitch) >= extent.length, pitchName,
          " is ", extent.pitch, ", less than the ", extent.length, " elements of a column");
}

/// What the calls with 64-bit sizes ask of all columns.
inline Extent checkedExtent(const char* lengthName, const char* pitchName, const Extent& extent) {
  checkedSize(lengthName, extent.length, mostElements);
  checkedSize("count", extent.count, INT32_MAX);
  if (extent.count <= 1) return {extent.length, extent.count};
  checkedSize(pitchName, extent.pitch, mostElements / extent.count);
  requireApart(pitchName, extent);
  return extent;
}

/// The operands of a product with a caller's own matrix arrays, as they were given.
template <class Public>
struct ProductArguments {
  int64_t count;
  Public* z;
  int64_t zpitch;
  const Public* y;
  int64_t ypitch;
  Public alpha;
  const Public* x;
  int64_t xpitch;
  Public beta;

  [[nodiscard]] Epilogue<Own<Public>> epilogue(const Checker& check, int rows) const {
    requireApart("zpitch", {rows, count, zpitch});
    const bool readsY = !isZero(own(beta));
    require(!readsY || y != z || count == 1 || ypitch == zpitch,
            "z is y, but their pitches differ");
    return {own(alpha),
            own(beta),
            {check.input("y", y, readsY), 1, ypitch},
            {check.output("z", z), 1, zpitch}};
  }

  [[nodiscard]] Block<const Own<Public>> input(const Checker& check, bool read) const {
    require(!read || x != z, "x and z are the same array");
    return {check.input("x", x, read), 1, xpitch};
  }
};

}  // namespace spgpu
