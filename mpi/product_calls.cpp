// Entry points for the distributed products.
#include <iomanip>

#include "mpi/boundary.hpp"
#include "spgpu/boundary/operands.hpp"

using namespace spgpu;
using namespace spgpu::mpi;

namespace {

template <class T>
Strided stridedOf(const Block<const T>& block, int64_t count) {
  return {const_cast<T*>(block.data), block.rowStride, block.columnStride, count};
}

template <class Public>
spgpuStatus_t product(const char* call, spgpuHandle_t handle, spgpuOperation_t op,
                      spgpuLayout_t layout, int64_t count, Public alpha, spgpuMpiMatrix_t A,
                      Operand<Public> x, Public beta, Operand<Public> y) {
  mpi::Product job{
      op, layout, convert<ComplexDouble>(own(alpha)), convert<ComplexDouble>(own(beta)), {}, {}};
  const auto accept = [&](DistributedMatrix& matrix) {
    const Checker check(queueOf(handle), servicesOf(handle).reachesPageableMemory(handle),
                        Checks::full);
    const Operands<Public> operands(check, matrix.type(), matrix.localShape(),
                                    checkedProduct(op, layout, count), !isZero(job.alpha), x, y);
    job.x = stridedOf(operands.x, count);
    job.y = stridedOf(operands.old, count);
    matrix.prepare(handle, op, layout, count);
    return text("a product with op ", "NTC"[op], ", count ", count, ", alpha ",
                std::setprecision(17), job.alpha.real + 0.0, &std::showpos,
                job.alpha.imaginary + 0.0, 'i');
  };
  return guardCollective(call, handle, A, accept,
                         [&](DistributedMatrix& matrix) { matrix.multiply(handle, job); });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SPGPU_STAMP(Letter, T, R)                                                                \
  spgpuStatus_t spgpuMpi##Letter##spmv(spgpuHandle_t handle, spgpuOperation_t op, T alpha,       \
                                       spgpuMpiMatrix_t A, const T* x, T beta, T* y) {           \
    return product<T>(__func__, handle, op, SPGPU_COL_MAJOR, 1, alpha, A, {"x", x}, beta,        \
                      {"y", y});                                                                 \
  }                                                                                              \
  spgpuStatus_t spgpuMpi##Letter##spmm(                                                          \
      spgpuHandle_t handle, spgpuOperation_t op, spgpuLayout_t layout, int64_t count, T alpha,   \
      spgpuMpiMatrix_t A, const T* X, int64_t ldx, T beta, T* Y, int64_t ldy) {                  \
    return product<T>(__func__, handle, op, layout, count, alpha, A, {"X", X, "ldx", ldx}, beta, \
                      {"Y", Y, "ldy", ldy});                                                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

SPGPU_FOR_EACH_LETTER(SPGPU_STAMP)
