// The one typed load and store that every kernel uses: 1 to 16 bytes in a single instruction, in
// global or shared memory. The address must be aligned to the whole object.
#pragma once

#include <cstring>
#include <type_traits>

#include "runtime/portable.hpp"

namespace spgpu::cuda {

constexpr int widestAccess = 16;

/// Neighbouring elements that move together.
template <class T, int Count>
struct Packet {
  T elements[Count];

  __device__ T& operator[](int index) { return elements[index]; }
  __device__ T operator[](int index) const { return elements[index]; }
};

template <class T>
constexpr int widestPacket = widestAccess / sizeof(T);

enum class Access {
  plain,     ///< Shared memory, or any store without a wish.
  updated,   ///< Worth keeping in the caches, and perhaps written later by the same thread.
  reused,    ///< Worth keeping in the caches, and either read or written, not both.
  streamed,  ///< Touched once, so it should not push reused data out.
  coherent,  ///< Written by another block of this kernel, so the L1 cache must be bypassed.
};

// clang-format off
template <int Bytes> struct WordOf { using Type = unsigned; };
template <> struct WordOf<8> { using Type = unsigned long long; };
template <> struct WordOf<16> { using Type = ulonglong2; };
// clang-format on

// In PTX, because from a C++ conditional the compiler makes a branch, or a load followed by a move.
// Either waits for one load before the next is issued.
#define SPGPU_PREDICATED(instruction, flag) \
  "{ .reg .pred p; setp.ne.u32 p, " flag ", 0; @p " instruction "; }"
#define SPGPU_LOAD_ONE(instruction, constraint)                \
  asm volatile(SPGPU_PREDICATED(instruction " %0, [%1]", "%2") \
               : constraint(word)                              \
               : "l"(address), "r"(unsigned{wanted}))
#define SPGPU_LOAD(opcode)                                             \
  if constexpr (sizeof(T) == 1) SPGPU_LOAD_ONE(opcode ".u8", "+r");    \
  if constexpr (sizeof(T) == 2) SPGPU_LOAD_ONE(opcode ".u16", "+r");   \
  if constexpr (sizeof(T) == 4) SPGPU_LOAD_ONE(opcode ".b32", "+r");   \
  if constexpr (sizeof(T) == 8) SPGPU_LOAD_ONE(opcode ".b64", "+l");   \
  if constexpr (sizeof(T) == 16)                                       \
  asm volatile(SPGPU_PREDICATED(opcode ".v2.b64 {%0, %1}, [%2]", "%3") \
               : "+l"(word.x), "+l"(word.y)                            \
               : "l"(address), "r"(unsigned{wanted}))

/// Integers narrower than a register fill it.
template <class T>
using Loaded = std::conditional_t<sizeof(T) < sizeof(int), int, T>;

/// The object at `address` if it is wanted. If not, memory is left alone.
template <Access access, class T>
__device__ __forceinline__ Loaded<T> loadIf(bool wanted, const T* address,
                                            Loaded<T> otherwise = {}) {
  typename WordOf<sizeof(T)>::Type word;
  memcpy(&word, &otherwise, sizeof word);
  if constexpr (access == Access::plain) {
    if (wanted) word = *reinterpret_cast<const decltype(word)*>(address);
  } else if constexpr (access == Access::updated) {
    SPGPU_LOAD("ld.global");
  } else if constexpr (access == Access::reused) {
    SPGPU_LOAD("ld.global.nc");
  } else if constexpr (access == Access::streamed) {
    SPGPU_LOAD("ld.global.cs");
  } else {
    SPGPU_LOAD("ld.volatile.global");
  }
  Loaded<T> object;
  memcpy(&object, &word, sizeof object);
  return object;
}

#undef SPGPU_LOAD
#undef SPGPU_LOAD_ONE
#undef SPGPU_PREDICATED

template <Access access, class T>
__device__ __forceinline__ Loaded<T> load(const T* address) {
  return loadIf<access>(true, address);
}

/// Asks for a range to be brought into the L2 cache, on GPUs that can do so in one instruction.
/// Both its ends are multiples of the widest access.
__device__ __forceinline__ void prefetch([[maybe_unused]] const void* start,
                                         [[maybe_unused]] unsigned bytes) {
#if __CUDA_ARCH__ >= 900
  asm volatile(
      "{ .reg .b64 policy; createpolicy.fractional.L2::evict_first.b64 policy;"
      "cp.async.bulk.prefetch.L2.global.L2::cache_hint [%0], %1, policy; }" ::"l"(start),
      "r"(bytes));
#endif
}

/// The same for so many elements that are read more than once, and may begin anywhere. Those in the
/// last, partial access are left out.
template <class T>
__device__ __forceinline__ void prefetchReused([[maybe_unused]] const T* first,
                                               [[maybe_unused]] unsigned count) {
#if __CUDA_ARCH__ >= 900
  const uintptr_t start = reinterpret_cast<uintptr_t>(first) / widestAccess * widestAccess;
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(start),
               "r"(count * unsigned{sizeof(T)}));
#endif
}

template <Access access, class T>
__device__ __forceinline__ void store(T* address, T value) {
  using Word = typename WordOf<sizeof(T)>::Type;
  static_assert(sizeof(Word) == sizeof(T));
  Word word;
  memcpy(&word, &value, sizeof word);
  if constexpr (access == Access::streamed) {
    __stcs(reinterpret_cast<Word*>(address), word);
  } else if constexpr (access == Access::reused) {
    __stwb(reinterpret_cast<Word*>(address), word);
  } else {
    *reinterpret_cast<Word*>(address) = word;
  }
}

__device__ __forceinline__ unsigned sharedAddress(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

/// Copies an object from global to shared memory, or zeros if it is not wanted. Where the GPU can,
/// that goes on in the background until its batch is closed and awaited.
template <class T>
__device__ __forceinline__ void startCopy(T* target, const T* source, bool wanted) {
#if __CUDA_ARCH__ >= 800
  const unsigned bytes = wanted ? sizeof(T) : 0;
  if constexpr (sizeof(T) == widestAccess) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(sharedAddress(target)),
                 "l"(source), "r"(bytes));
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(sharedAddress(target)),
                 "l"(source), "n"(sizeof(T)), "r"(bytes));
  }
#else
  store<Access::plain>(target, loadIf<Access::reused>(wanted, source));
#endif
}

__device__ __forceinline__ void closeCopies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;");
#endif
}

/// Waits for all of this thread's batches but the latest few.
template <int Latest>
__device__ __forceinline__ void awaitCopies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Latest) : "memory");
#endif
}

/// Calls body(0) to body(Count - 1) with constant indices, which keeps arrays in registers.
template <int Count, class Body>
__device__ __forceinline__ void unrolled(const Body& body) {
#pragma unroll
  for (int index = 0; index < Count; ++index) body(index);
}

/// Keeps a pointer in registers. The compiler would rather work it out again for every load.
template <class T>
__device__ __forceinline__ T* pinned(T* pointer) {
  asm("" : "+l"(pointer));
  return pointer;
}

/// Whether every row of a block starts on a boundary of the widest access.
template <class T>
SPGPU_INLINE bool rowsAreAligned(const T* data, int64_t rowStride) {
  return (reinterpret_cast<uintptr_t>(data) | rowStride * sizeof(T)) % widestAccess == 0;
}

}  // namespace spgpu::cuda
