// Entry points for the products of arrays.h.
#include "engine/raw_product.hpp"
#include "formats/csr_layout.hpp"
#include "formats/diagonal.hpp"
#include "spgpu/boundary/arguments.hpp"
#include "spgpu/boundary/objects.hpp"

using namespace spgpu;

namespace {

constexpr int64_t mostRawEntries = int64_t{1} << 40;  // Their pieces can still be counted.

/// `describe(check, rows, cols)` gives the view and the values, and is asked only if they are read.
template <class Public, class Describe>
void multiplyChecked(Context& context, int64_t givenRows, int64_t givenCols, bool hasEntries,
                     const ProductArguments<Public>& arguments, const Describe& describe) {
  const auto rows = static_cast<int>(checkedSize("rows", givenRows, INT32_MAX));
  const auto cols = static_cast<int>(checkedSize("cols", givenCols, INT32_MAX));
  const bool readsX = hasEntries && cols > 0 && !isZero(own(arguments.alpha));
  checkedExtent("rows", "zpitch", {rows, arguments.count, arguments.zpitch});
  if (rows == 0 || arguments.count == 0) return;
  if (!isZero(own(arguments.beta)))
    checkedExtent("rows", "ypitch", {rows, arguments.count, arguments.ypitch});

  const Checker check(context, Checks::full);
  const auto epilogue = arguments.epilogue(check, rows);
  if (!readsX) return scaleOnly(context, rows, arguments.count, epilogue);
  checkedExtent("cols", "xpitch", {cols, arguments.count, arguments.xpitch});
  const auto [view, values] = describe(check, rows, cols);
  multiplyRaw(context, view, values, arguments.count, arguments.input(check, true), epilogue);
}

template <class Public>
spgpuStatus_t csrProduct(const char* call, spgpuHandle_t handle,
                         const ProductArguments<Public>& arguments, const Public* values,
                         const int* colIndices, spgpuIndex_t offsetType, const void* rowOffsets,
                         int64_t rows, int64_t cols, int64_t nnz, int baseIndex) {
  return guard(call, handle, [&](Context& context) {
    const bool wide = isWide("offsetType", offsetType);
    checkedBase(baseIndex);
    checkedSize("nnz", nnz, wide ? mostRawEntries : INT32_MAX);
    // An allocation of no bytes is NULL. Otherwise an nnz of 0 may be as wrong as any other.
    const bool hasEntries =
        nnz > 0 || (values != nullptr && colIndices != nullptr && arguments.x != nullptr);
    multiplyChecked(
        context, rows, cols, hasEntries, arguments,
        [&](const Checker& check, int height, int width) {
          const void* offsets =
              wide ? static_cast<const void*>(
                         check.input("rowOffsets", static_cast<const int64_t*>(rowOffsets)))
                   : check.input("rowOffsets", static_cast<const int*>(rowOffsets));
          return std::pair{RawCsrView(height, lesser(nnz, int64_t{height} * width), {offsets, wide},
                                      check.input("colIndices", colIndices), baseIndex),
                           check.input("values", values)};
        });
  });
}

template <class Public>
spgpuStatus_t diaProduct(const char* call, spgpuHandle_t handle,
                         const ProductArguments<Public>& arguments, const Public* dM,
                         const int* offsets, int64_t dMPitch, int64_t rows, int64_t cols,
                         int64_t diags) {
  return guard(call, handle, [&](Context& context) {
    checkedSize("diags", diags, INT32_MAX);
    multiplyChecked(
        context, rows, cols, diags > 0, arguments,
        [&](const Checker& check, int height, int width) {
          require(dMPitch >= height, "dMPitch is ", dMPitch, ", less than the ", height, " rows");
          const auto pitch = static_cast<unsigned>(checkedSize("dMPitch", dMPitch, UINT32_MAX));
          return std::pair{
              DiagonalView{height, width, pitch, {}, diags, check.input("offsets", offsets)},
              check.input("dM", dM)};
        });
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SPGPU_STAMP(X, T, R)                                                                       \
  spgpuStatus_t spgpu##X##csrspmv(spgpuHandle_t handle, T* z, const T* y, T alpha,                 \
                                  const T* values, const int* colIndices, spgpuIndex_t offsetType, \
                                  const void* rowOffsets, int64_t rows, int64_t cols, int64_t nnz, \
                                  const T* x, T beta, int baseIndex) {                             \
    return csrProduct<T>(__func__, handle, {1, z, 0, y, 0, alpha, x, 0, beta}, values, colIndices, \
                         offsetType, rowOffsets, rows, cols, nnz, baseIndex);                      \
  }                                                                                                \
  spgpuStatus_t spgpu##X##csrspmm(spgpuHandle_t handle, int64_t count, T* z, int64_t zpitch,       \
                                  const T* y, int64_t ypitch, T alpha, const T* values,            \
                                  const int* colIndices, spgpuIndex_t offsetType,                  \
                                  const void* rowOffsets, int64_t rows, int64_t cols, int64_t nnz, \
                                  const T* x, int64_t xpitch, T beta, int baseIndex) {             \
    return csrProduct<T>(__func__, handle, {count, z, zpitch, y, ypitch, alpha, x, xpitch, beta},  \
                         values, colIndices, offsetType, rowOffsets, rows, cols, nnz, baseIndex);  \
  }                                                                                                \
  spgpuStatus_t spgpu##X##diaspmm(spgpuHandle_t handle, int64_t count, T* z, int64_t zpitch,       \
                                  const T* y, int64_t ypitch, T alpha, const T* dM,                \
                                  const int* offsets, int64_t dMPitch, int64_t rows, int64_t cols, \
                                  int64_t diags, const T* x, int64_t xpitch, T beta) {             \
    return diaProduct<T>(__func__, handle, {count, z, zpitch, y, ypitch, alpha, x, xpitch, beta},  \
                         dM, offsets, dMPitch, rows, cols, diags);                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

SPGPU_FOR_EACH_LETTER(SPGPU_STAMP)
