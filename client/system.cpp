#include "client/system.hpp"

#include <algorithm>

#include "client/host_product.hpp"
#include "interfaces/calls.hpp"
#include "matrices/patterns.hpp"

namespace spgpu::client {
namespace {

constexpr uint64_t solutionStream = 102;

}  // namespace

HostArray knownRightSides(const UploadedCsr& uploaded, int count) {
  HostArray b = HostArray::zeros(uploaded.host.rows, count, uploaded.type, "the right-hand sides");
  std::vector<double> x(uploaded.host.cols);
  for (int column = 0; column < count; ++column) {
    for (int row = 0; row < uploaded.host.cols; ++row) {
      x[row] = 1 + (column == 0 ? row % 7 / 7.0 : randomUnit(solutionStream, row, column));
    }
    withType(uploaded.type, [&](auto zero) {
      using T = decltype(zero);
      T* top = reinterpret_cast<T*>(b.values.data()) + int64_t{column} * b.rows;
      multiplyOnHost<T>(
          uploaded, [&](int row) { return x[row]; },
          [&](int row, auto sum) { top[row] = convert<T>(sum); });
    });
  }
  return b;
}

HostArray onesFor(const UploadedCsr& uploaded) {
  HostArray b = HostArray::zeros(uploaded.host.rows, 1, uploaded.type, "the right-hand side");
  withType(b.type, [&](auto zero) {
    using T = decltype(zero);
    std::fill_n(reinterpret_cast<T*>(b.values.data()), b.rows, fromParts<T>(1, 0));
  });
  return b;
}

LinearSystem::LinearSystem(const UploadedCsr& uploaded, HostArray b)
    : uploaded_(uploaded),
      b_(std::move(b)),
      deviceB_(Bytes::copyOf(uploaded.queue, b_.values.data(), b_.values.size())),
      x_(Bytes::filled(uploaded.queue, int64_t{uploaded.host.cols} * b_.cols * sizeOf(b_.type),
                       0)) {}

void LinearSystem::clearSolution() const {
  fillBytes(uploaded_.queue, x_.data(), 0, x_.size());
}

void LinearSystem::setGuess(const HostArray& guess) const {
  copyBytes(uploaded_.queue, x_.data(), guess.values.data(), x_.size());
}

spgpuStatus_t LinearSystem::solve(spgpuHandle_t handle, spgpuSolver_t solver) const {
  const spgpuStatus_t status = withCalls(b_.type, [&](auto calls) {
    return calls.solve(handle, solver, b_.cols, Untyped{b()}, b_.rows, Untyped{x()},
                       uploaded_.host.cols);
  });
  if (status != SPGPU_NOT_CONVERGED && status != SPGPU_BREAKDOWN) check(status);
  return status;
}

HostArray LinearSystem::solution() const {
  HostArray x = HostArray::zeros(uploaded_.host.cols, b_.cols, b_.type, "the solution");
  copyBytes(uploaded_.queue, x.values.data(), x_.data(), x_.size());
  return x;
}

double LinearSystem::worstResidual() const {
  const HostArray x = solution();
  double worst = 0;
  for (int64_t index = 0; index < b_.cols; ++index) {
    const int64_t top = index * b_.rows;
    const std::vector<ComplexDouble> product = productOnHost(&uploaded_, x, index);
    double residual = 0;
    double rightSide = 0;
    for (int row = 0; row < b_.rows; ++row) {
      residual = addSquare(b_[top + row] + -product[row], residual);
      rightSide = addSquare(b_[top + row], rightSide);
    }
    const double relative = residual == 0 ? 0 : std::sqrt(residual / rightSide);
    if (std::isnan(relative) || relative > worst) worst = relative;
  }
  return worst;
}

}  // namespace spgpu::client
