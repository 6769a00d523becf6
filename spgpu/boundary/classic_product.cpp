// Entry points for the classic calls on matrices.
#include <algorithm>

#include "engine/raw_product.hpp"
#include "formats/diagonal.hpp"
#include "kernels/vector/indexed.hpp"
#include "spgpu/boundary/arguments.hpp"
#include "spgpu/boundary/objects.hpp"

using namespace spgpu;

namespace {

/// ELL or HELL, as it was given. ELL has no hack offsets, and HELL has its hack size for pitches.
template <class Public>
struct Ellpack {
  const Public* cM;
  const int* rP;
  int cMPitch;
  int rPPitch;
  const int* rS;
  const int* rIdx;
  int rows;
  int baseIndex;
  bool hasHacks;
  const int* hackOffsets;
  int maxNnzPerRow;
};

template <class Public>
struct Diagonals {
  const Public* dM;
  const int* offsets;
  int pitch;
  int rows;
  int cols;
  bool hasHacks;
  const int* hackOffsets;
  int diags;
};

unsigned checkedPitch(const char* name, int pitch, int least) {
  return atLeast(name, pitch, least);
}

// An allocation of no bytes is NULL, so an empty matrix may come with such arrays. Only then is it
// worth a wait to see whether it is empty.
bool holdsOnlyZeros(const Context& context, const int* counts, int64_t size) {
  requireNoCapture(context.queue());
  std::vector<int> copy(size);
  copyBytes(context.queue(), copy.data(), counts, size * int64_t{sizeof(int)});
  return std::all_of(copy.begin(), copy.end(), [](int count) { return count == 0; });
}

template <class Public>
void multiplyIn(Context& context, const Ellpack<Public>& given,
                const ProductArguments<Public>& arguments) {
  const Checker check(context, Checks::classic);
  const int* lengths = check.input("rS", given.rS, given.hasHacks || given.rS != nullptr);
  const bool lacksArrays = given.cM == nullptr || given.rP == nullptr || arguments.x == nullptr;
  const bool hasEntries = lengths == nullptr
                              ? given.maxNnzPerRow > 0
                              : !lacksArrays || !holdsOnlyZeros(context, lengths, given.rows);
  const int least = given.hasHacks ? 1 : hasEntries ? given.rows : 0;
  const EllpackView view{
      given.rows,
      checkedPitch(given.hasHacks ? "hackSize" : "cMPitch", given.cMPitch, least),
      checkedPitch("rPPitch", given.rPPitch, least),
      {check.input("hackOffsets", given.hackOffsets, given.hasHacks), false},
      lengths,
      check.input("rP", given.rP, hasEntries),
      static_cast<unsigned>(given.baseIndex)};
  const auto* values = check.input("cM", given.cM, hasEntries);
  const auto x = arguments.input(check, hasEntries);
  auto epilogue = arguments.epilogue(check, given.rows);
  epilogue.rowMap = check.optional("rIdx", given.rIdx);
  if (lengths != nullptr) return multiplyRaw(context, view, values, arguments.count, x, epilogue);
  multiplyRaw(context, PaddedEllView{view, greater(given.maxNnzPerRow, 0)}, values, arguments.count,
              x, epilogue);
}

template <class Public>
void multiplyIn(Context& context, const Diagonals<Public>& given,
                const ProductArguments<Public>& arguments) {
  const Checker check(context, Checks::classic);
  const unsigned pitch =
      given.hasHacks ? checkedPitch("hackSize", given.pitch, 1)
                     : checkedPitch("dMPitch", given.pitch, given.diags > 0 ? given.rows : 0);
  const int* hackOffsets = check.input("hackOffsets", given.hackOffsets, given.hasHacks);
  const bool lacksArrays =
      given.dM == nullptr || given.offsets == nullptr || arguments.x == nullptr;
  const bool hasEntries =
      given.cols > 0 &&
      (given.hasHacks
           ? !lacksArrays || !holdsOnlyZeros(context, hackOffsets + divideUp(given.rows, pitch), 1)
           : given.diags > 0);
  const auto epilogue = arguments.epilogue(check, given.rows);
  if (!hasEntries) return scaleOnly(context, given.rows, arguments.count, epilogue);
  const DiagonalView view{given.rows,           given.cols,  pitch,
                          {hackOffsets, false}, given.diags, check.input("offsets", given.offsets)};
  const auto* values = check.input("dM", given.dM);
  const auto x = arguments.input(check, true);
  if (!given.hasHacks) return multiplyRaw(context, view, values, arguments.count, x, epilogue);
  multiplyRaw(context, RawHdiaView(view), values, arguments.count, x, epilogue);
}

template <template <class> class Given, class Public>
void product(const char* call, spgpuHandle_t handle, const Given<Public>& given,
             const ProductArguments<Public>& arguments) {
  guardClassic(call, handle, [&](Context& context) {
    if (given.rows > 0 && arguments.count > 0) multiplyIn(context, given, arguments);
  });
}

template <class Public>
void put(const char* call, spgpuHandle_t handle, Public alpha, Public* cM, const int* rP,
         int cMPitch, int rPPitch, const int* rS, int nnz, const int* aI, const int* aJ,
         const Public* aVal, int baseIndex) {
  guardClassic(call, handle, [&](const Context& context) {
    if (nnz <= 0) return;
    const Checker check(context, Checks::classic);
    const EllpackView view{0,
                           checkedPitch("cMPitch", cMPitch, 1),
                           checkedPitch("rPPitch", rPPitch, 1),
                           {},
                           check.input("rS", rS),
                           check.input("rP", rP)};
    overwriteEntries(context.queue(), view, {check.input("aI", aI), nnz, baseIndex},
                     check.input("aJ", aJ), own(alpha), check.input("aVal", aVal),
                     check.output("cM", cM));
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SPGPU_VECTOR \
  { 1, z, 0, y, 0, alpha, x, 0, beta }
#define SPGPU_BLOCK \
  { count, z, zpitch, y, ypitch, alpha, x, xpitch, beta }
#define SPGPU_ELL(T)                                                                  \
  Ellpack<T> {                                                                        \
    cM, rP, cMPitch, rPPitch, rS, rIdx, rows, baseIndex, false, nullptr, maxNnzPerRow \
  }
#define SPGPU_HELL(T)                                                           \
  Ellpack<T> {                                                                  \
    cM, rP, hackSize, hackSize, rS, rIdx, rows, baseIndex, true, hackOffsets, 0 \
  }
#define SPGPU_DIA(T)                                        \
  Diagonals<T> {                                            \
    dM, offsets, dMPitch, rows, cols, false, nullptr, diags \
  }
#define SPGPU_HDIA(T)                                       \
  Diagonals<T> {                                            \
    dM, offsets, hackSize, rows, cols, true, hackOffsets, 0 \
  }

#define SPGPU_STAMP(X, T, R)                                                                      \
  void spgpu##X##ellspmv(spgpuHandle_t handle, T* z, const T* y, T alpha, const T* cM,            \
                         const int* rP, int cMPitch, int rPPitch, const int* rS, const int* rIdx, \
                         int /*avgNnzPerRow*/, int maxNnzPerRow, int rows, const T* x, T beta,    \
                         int baseIndex) {                                                         \
    product(__func__, handle, SPGPU_ELL(T), SPGPU_VECTOR);                                        \
  }                                                                                               \
  void spgpu##X##ellspmm(spgpuHandle_t handle, int count, T* z, int zpitch, const T* y,           \
                         int ypitch, T alpha, const T* cM, const int* rP, int cMPitch,            \
                         int rPPitch, const int* rS, const int* rIdx, int /*avgNnzPerRow*/,       \
                         int maxNnzPerRow, int rows, const T* x, int xpitch, T beta,              \
                         int baseIndex) {                                                         \
    product(__func__, handle, SPGPU_ELL(T), SPGPU_BLOCK);                                         \
  }                                                                                               \
  void spgpu##X##hellspmv(spgpuHandle_t handle, T* z, const T* y, T alpha, const T* cM,           \
                          const int* rP, int hackSize, const int* hackOffsets, const int* rS,     \
                          const int* rIdx, int /*avgNnzPerRow*/, int rows, const T* x, T beta,    \
                          int baseIndex) {                                                        \
    product(__func__, handle, SPGPU_HELL(T), SPGPU_VECTOR);                                       \
  }                                                                                               \
  void spgpu##X##hellspmm(spgpuHandle_t handle, int count, T* z, int zpitch, const T* y,          \
                          int ypitch, T alpha, const T* cM, const int* rP, int hackSize,          \
                          const int* hackOffsets, const int* rS, const int* rIdx, int rows,       \
                          const T* x, int xpitch, T beta, int baseIndex) {                        \
    product(__func__, handle, SPGPU_HELL(T), SPGPU_BLOCK);                                        \
  }                                                                                               \
  void spgpu##X##diaspmv(spgpuHandle_t handle, T* z, const T* y, T alpha, const T* dM,            \
                         const int* offsets, int dMPitch, int rows, int cols, int diags,          \
                         const T* x, T beta) {                                                    \
    product(__func__, handle, SPGPU_DIA(T), SPGPU_VECTOR);                                        \
  }                                                                                               \
  void spgpu##X##hdiaspmv(spgpuHandle_t handle, T* z, const T* y, T alpha, const T* dM,           \
                          const int* offsets, int hackSize, const int* hackOffsets, int rows,     \
                          int cols, const T* x, T beta) {                                         \
    product(__func__, handle, SPGPU_HDIA(T), SPGPU_VECTOR);                                       \
  }                                                                                               \
  void spgpu##X##hdiaspmm(spgpuHandle_t handle, int count, T* z, int zpitch, const T* y,          \
                          int ypitch, T alpha, const T* dM, const int* offsets, int hackSize,     \
                          const int* hackOffsets, int rows, int cols, const T* x, int xpitch,     \
                          T beta) {                                                               \
    product(__func__, handle, SPGPU_HDIA(T), SPGPU_BLOCK);                                        \
  }                                                                                               \
  void spgpu##X##ellcsput(spgpuHandle_t handle, T alpha, T* cM, const int* rP, int cMPitch,       \
                          int rPPitch, const int* rS, int nnz, int* aI, int* aJ, T* aVal,         \
                          int baseIndex) {                                                        \
    put(__func__, handle, alpha, cM, rP, cMPitch, rPPitch, rS, nnz, aI, aJ, aVal, baseIndex);     \
  }
// NOLINTEND(bugprone-macro-parentheses)

SPGPU_FOR_EACH_LETTER(SPGPU_STAMP)
