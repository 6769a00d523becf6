// The instructions of sm_90a: bulk copies that report to a barrier, and products by a warp group.
#pragma once

#include "kernels/dense/packed.cuh"

namespace spgpu::cuda {

constexpr int warpGroupThreads = 4 * warpLanes;

/// Completes a phase once it has all its arrivals, and all the bytes that were announced.
struct Barrier {
  uint64_t state;

  __device__ void open(int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(sharedAddress(this)),
                 "r"(arrivals));
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }
  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(sharedAddress(this)) : "memory");
  }
  __device__ void arriveAndExpect(int bytes) {
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(sharedAddress(this)),
        "r"(bytes)
        : "memory");
  }
  /// Only the phase's lowest bit counts, and the phase before the first is over.
  __device__ void await(unsigned phase) {
    asm volatile(
        "{ .reg .pred over; again: mbarrier.try_wait.parity.shared::cta.b64 over, [%0], %1;"
        "@!over bra again; }" ::"r"(sharedAddress(this)),
        "r"(phase % 2)
        : "memory");
  }
};

__device__ __forceinline__ void startBulkCopy(void* target, const void* source, int bytes,
                                              Barrier& barrier) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
          "r"(sharedAddress(target)),
      "l"(source), "r"(bytes), "r"(sharedAddress(&barrier))
      : "memory");
}

/// Tells the tensor cores where the cores of a step lie in shared memory.
__device__ __forceinline__ uint64_t describeCores(const void* first) {
  return sharedAddress(first) >> 4 | uint64_t{Brick::coreBytes >> 4} << 16 |
         uint64_t{Brick::coreRowBytes >> 4} << 32;
}

// clang-format off
#define SPGPU_SUM_NAMES \
  "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,%23," \
  "%24,%25,%26,%27,%28,%29,%30,%31,%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45," \
  "%46,%47,%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63,%64,%65,%66,%67," \
  "%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,%80,%81,%82,%83,%84,%85,%86,%87,%88,%89," \
  "%90,%91,%92,%93,%94,%95,%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108," \
  "%109,%110,%111,%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125," \
  "%126,%127"
#define SPGPU_4_SUMS(at) "+r"(sums[at]), "+r"(sums[at + 1]), "+r"(sums[at + 2]), "+r"(sums[at + 3])
#define SPGPU_16_SUMS(at) \
  SPGPU_4_SUMS(at), SPGPU_4_SUMS(at + 4), SPGPU_4_SUMS(at + 8), SPGPU_4_SUMS(at + 12)
#define SPGPU_64_SUMS(at) \
  SPGPU_16_SUMS(at), SPGPU_16_SUMS(at + 16), SPGPU_16_SUMS(at + 32), SPGPU_16_SUMS(at + 48)
#define SPGPU_WGMMA(types, rest)                                                              \
  asm volatile("{ .reg .pred adds; setp.ne.b32 adds, %130, 0; wgmma.mma_async.sync.aligned."  \
               types " {" SPGPU_SUM_NAMES "}, %128, %129, adds" rest "; }"                    \
               : SPGPU_64_SUMS(0), SPGPU_64_SUMS(64) : "l"(a), "l"(b), "r"(unsigned{adds}))
// clang-format on

/// 64 by 256 sums. Products run on while the group does, between `open` and `close`.
struct WarpGroupSums {
  static constexpr int rows = 64;
  unsigned sums[128];

  __device__ __forceinline__ static void open() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
  }
  __device__ __forceinline__ static void close() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  }

  /// Unless it `adds`, it replaces the sums.
  template <class Input>
  __device__ __forceinline__ void start(uint64_t a, uint64_t b, bool adds) {
    if constexpr (std::is_same_v<Input, int8_t>) SPGPU_WGMMA("m64n256k32.s32.s8.s8", "");
    if constexpr (std::is_same_v<Input, Half>)
      SPGPU_WGMMA("m64n256k16.f32.f16.f16", ", 1, 1, 0, 0");
    if constexpr (std::is_same_v<Input, BrainFloat>)
      SPGPU_WGMMA("m64n256k16.f32.bf16.bf16", ", 1, 1, 0, 0");
  }

  /// Waits for all but the latest closed batch.
  __device__ __forceinline__ static void awaitEarlier() {
    asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
  }
  __device__ __forceinline__ void awaitAll() {
    asm volatile("wgmma.wait_group.sync.aligned 0;"
                 : SPGPU_64_SUMS(0), SPGPU_64_SUMS(64)::"memory");
  }
};

#undef SPGPU_WGMMA
#undef SPGPU_64_SUMS
#undef SPGPU_16_SUMS
#undef SPGPU_4_SUMS
#undef SPGPU_SUM_NAMES

}  // namespace spgpu::cuda
