// Entry points for the reductions of vector.h and arrays.h.
#include <limits>

#include "engine/vectors.hpp"
#include "spgpu/boundary/arguments.hpp"
#include "spgpu/boundary/objects.hpp"

using namespace spgpu;

namespace {

template <class Fold, class P>
Reduction<Fold> describe(const Checker& check, Extent extent, const P* first, const P* second) {
  const bool hasTwo = Fold::operands == 2;
  return {extent, check.input(hasTwo ? "a" : "x", first), check.input("b", second, hasTwo),
          nullptr};
}

/// A failure leaves NaN, which no caller can mistake for a result.
template <class Fold, class P, class Result>
void toHost(const char* call, spgpuHandle_t handle, Result* y, Extent extent, const P* first,
            const P* second = nullptr, Fold fold = {}, bool allPairs = false) {
  auto* results = reinterpret_cast<Own<Result>*>(y);
  const int64_t count = extent.count <= 0 ? 0
                        : allPairs        ? extent.count * extent.count
                                          : extent.count;
  const spgpuStatus_t status = guardClassic(call, handle, [&](Context& context) {
    requireArray("y", y, count, alignof(Own<Result>));
    if (count == 0 || extent.length <= 0) return void(std::fill_n(results, count, Own<Result>{}));
    requireNoCapture(context.queue());
    Reduction<Fold> job = describe<Fold>(Checker(context, Checks::classic), extent, first, second);
    job.results = results;
    job.fold = fold;
    job.allPairs = allPairs;
    reduceToHost(context, job);
  });
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  if (status != SPGPU_SUCCESS && y != nullptr)
    std::fill_n(results, count, fromParts<Own<Result>>(nan, nan));
}

template <class Result, class Fold, class P>
Result returned(const char* call, spgpuHandle_t handle, int n, const P* first,
                const P* second = nullptr, Fold fold = {}) {
  Result result{};
  toHost(call, handle, &result, {n}, first, second, fold);
  return result;
}

template <class Fold, class P, class Result>
spgpuStatus_t onDevice(const char* call, spgpuHandle_t handle, const char* name, Result* results,
                       Extent given, const P* first, const P* second = nullptr) {
  return guard(call, handle, [&](Context& context) {
    const Extent extent = checkedExtent("n", "pitch", given);
    if (extent.count == 0) return;
    const Checker check(context, Checks::full);
    Reduction<Fold> job{{0, extent.count}, nullptr, nullptr, nullptr};
    if (extent.length > 0) job = describe<Fold>(check, extent, first, second);
    job.results = check.output(name, results);
    reduce(context, job);
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SPGPU_STAMP_ONE_OPERAND(X, T, R, name, Fold)                                      \
  R spgpu##X##name(spgpuHandle_t handle, int n, T* x) {                                   \
    return returned<R, Fold<Own<T>>, T>(__func__, handle, n, x);                          \
  }                                                                                       \
  void spgpu##X##m##name(spgpuHandle_t handle, R* y, int n, T* x, int count, int pitch) { \
    toHost<Fold<Own<T>>, T>(__func__, handle, y, {n, count, pitch}, x);                   \
  }

#define SPGPU_STAMP(X, T, R)                                                                     \
  SPGPU_STAMP_ONE_OPERAND(X, T, R, nrm2, Norm)                                                   \
  SPGPU_STAMP_ONE_OPERAND(X, T, R, asum, ModulusSum)                                             \
  SPGPU_STAMP_ONE_OPERAND(X, T, R, amax, GreatestModulus)                                        \
  T spgpu##X##dot(spgpuHandle_t handle, int n, T* a, T* b) {                                     \
    return returned<T, Dot<Own<T>>, T>(__func__, handle, n, a, b);                               \
  }                                                                                              \
  void spgpu##X##mdot(spgpuHandle_t handle, T* y, int n, T* a, T* b, int count, int pitch) {     \
    toHost<Dot<Own<T>>, T>(__func__, handle, y, {n, count, pitch}, a, b);                        \
  }                                                                                              \
  spgpuStatus_t spgpu##X##dotDevice(spgpuHandle_t handle, T* result, int64_t n, const T* a,      \
                                    const T* b) {                                                \
    return onDevice<Dot<Own<T>>>(__func__, handle, "result", result, {n}, a, b);                 \
  }                                                                                              \
  spgpuStatus_t spgpu##X##mdotDevice(spgpuHandle_t handle, T* results, int64_t n, const T* a,    \
                                     const T* b, int64_t count, int64_t pitch) {                 \
    return onDevice<Dot<Own<T>>>(__func__, handle, "results", results, {n, count, pitch}, a, b); \
  }                                                                                              \
  spgpuStatus_t spgpu##X##nrm2Device(spgpuHandle_t handle, R* result, int64_t n, const T* x) {   \
    return onDevice<Norm<Own<T>>>(__func__, handle, "result", result, {n}, x);                   \
  }                                                                                              \
  spgpuStatus_t spgpu##X##mnrm2Device(spgpuHandle_t handle, R* results, int64_t n, const T* x,   \
                                      int64_t count, int64_t pitch) {                            \
    return onDevice<Norm<Own<T>>>(__func__, handle, "results", results, {n, count, pitch}, x);   \
  }

#define SPGPU_STAMP_UNCONJUGATED(X, T)                                      \
  T spgpu##X##dotu(spgpuHandle_t handle, int n, T* a, T* b) {               \
    return returned<T, Dot<Own<T>>, T>(__func__, handle, n, a, b, {false}); \
  }
// NOLINTEND(bugprone-macro-parentheses)

SPGPU_FOR_EACH_LETTER(SPGPU_STAMP)
SPGPU_STAMP_UNCONJUGATED(C, cuFloatComplex)
SPGPU_STAMP_UNCONJUGATED(Z, cuDoubleComplex)

void spgpuDmdotGram(spgpuHandle_t handle, double* y, int n, double* a, double* b, int count,
                    int pitch) {
  toHost<Dot<double>, double>(__func__, handle, y, {n, count, pitch}, a, b, {}, true);
}
