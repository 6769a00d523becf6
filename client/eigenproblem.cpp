#include "client/eigenproblem.hpp"

#include "client/host_product.hpp"
#include "interfaces/calls.hpp"
#include "runtime/error.hpp"

namespace spgpu::client {
namespace {

Type realTypeOf(Type type) {
  return withType(type, [](auto zero) { return typeOf<RealOf<decltype(zero)>>; });
}

int checkedCount(int count, int rows) {
  require(count <= rows, "the matrix has ", rows, " rows, and so fewer than the ", count,
          " eigenvalues that are asked for");
  return count;
}

}  // namespace

Eigenproblem::Eigenproblem(const UploadedCsr& a, const UploadedCsr* b, int count)
    : a_(a),
      b_(b),
      values_(HostArray::zeros(checkedCount(count, a.host.rows), 1, realTypeOf(a.type),
                               "the eigenvalues")),
      x_(allocateBlock(a.queue, a.host.rows, count, sizeOf(a.type), "the eigenvectors")) {}

void Eigenproblem::setStartVectors(const HostArray& vectors) {
  copyBytes(a_.queue, x_.data(), vectors.values.data(), vectors.values.size());
  starts_ = vectors.cols;
}

OwnedEigensolver Eigenproblem::createSolver(spgpuHandle_t handle, const Geometry& geometry,
                                            const std::string& matrixOptions,
                                            const std::string& options) const {
  const OwnedMatrix a = a_.create(handle, matrixOptions);
  const OwnedMatrix b = b_ != nullptr ? b_->create(handle, matrixOptions) : nullptr;
  geometry.giveTo(handle, a.get());
  if (b) geometry.giveTo(handle, b.get());
  return createEigensolver(handle, a.get(), b.get(), options);
}

spgpuStatus_t Eigenproblem::solve(spgpuHandle_t handle, spgpuEigensolver_t solver) const {
  const spgpuStatus_t status = withCalls(a_.type, [&](auto calls) {
    return calls.eigen(handle, solver, count(), Untyped{values_.values.data()}, Untyped{x_.data()},
                       a_.host.rows, starts_);
  });
  if (status != SPGPU_NOT_CONVERGED) check(status);
  return status;
}

std::vector<double> Eigenproblem::values() const {
  std::vector<double> values(count());
  for (int pair = 0; pair < count(); ++pair) values[pair] = values_[pair].real;
  return values;
}

HostArray Eigenproblem::vectors() const {
  HostArray x = HostArray::zeros(a_.host.rows, count(), a_.type, "the eigenvectors");
  copyBytes(a_.queue, x.values.data(), x_.data(), x_.size());
  return x;
}

std::vector<double> Eigenproblem::residuals() const {
  const HostArray x = vectors();
  std::vector<double> residuals;
  for (int64_t pair = 0; pair < count(); ++pair) {
    const std::vector<ComplexDouble> ax = productOnHost(&a_, x, pair);
    const std::vector<ComplexDouble> bx = productOnHost(b_, x, pair);
    double residual = 0;
    double length = 0;
    for (int row = 0; row < x.rows; ++row) {
      residual = addSquare(ax[row] + scaled(bx[row], -values_[pair].real), residual);
      length = addSquare(bx[row], length);
    }
    residuals.push_back(std::sqrt(residual / length));
  }
  return residuals;
}

}  // namespace spgpu::client
