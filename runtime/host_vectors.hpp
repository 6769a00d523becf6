// Host code that is compiled for several instruction sets, of which the processor's best one runs.
#pragma once

#include <type_traits>

namespace spgpu::host {

/// The doubles in a vector register.
template <int Count>
using Lanes = std::integral_constant<int, Count>;

template <int Count>
struct Register {
  using Type [[gnu::vector_size(Count * sizeof(double)), gnu::may_alias]] = double;
};

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx512f,fma"), gnu::flatten]] void withAvx512(const Work& work) {
  work(Lanes<8>{});
}

template <class Work>
[[gnu::target("avx2,fma"), gnu::flatten]] void withAvx2(const Work& work) {
  work(Lanes<4>{});
}
#endif

/// Calls work(lanes), with all that it calls inlined. The last bits of a result can differ between
/// kinds of processor.
template <class Work>
void withWidestVectors(const Work& work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return withAvx512(work);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return withAvx2(work);
#endif
  work(Lanes<2>{});
}

}  // namespace spgpu::host
