#include "client/arrays.hpp"

#include "interfaces/calls.hpp"

namespace spgpu::client {
namespace {

struct Operands {
  int count;
  Scalar alpha;
  Scalar beta;
  Untyped x;
  int xpitch;
  Untyped y;
  int ypitch;
  Untyped z;
  int zpitch;
};

template <class Calls>
spgpuStatus_t multiplyVector(spgpuHandle_t handle, const Arrays& a, const Operands& operands) {
  const auto& [count, alpha, beta, x, xpitch, y, ypitch, z, zpitch] = operands;
  const Untyped values{a.values};
  const Untyped starts{a.starts};
  const auto extent = static_cast<int>(a.extent);
  if (a.format == Format::csr) {
    return Calls::csrspmv(handle, z, y, alpha, values, a.indices,
                          a.wideStarts ? SPGPU_INDEX_64 : SPGPU_INDEX_32, a.starts, a.rows, a.cols,
                          a.extent, x, beta, a.base);
  }
  if (a.format == Format::ell) {
    Calls::ellspmv(handle, z, y, alpha, values, a.indices, a.pitch, a.indexPitch, a.lengths,
                   a.rowMap, 0, extent, a.rows, x, beta, a.base);
  } else if (a.format == Format::hell) {
    Calls::hellspmv(handle, z, y, alpha, values, a.indices, a.pitch, starts, a.lengths, a.rowMap, 0,
                    a.rows, x, beta, a.base);
  } else if (a.format == Format::dia) {
    Calls::diaspmv(handle, z, y, alpha, values, a.indices, a.pitch, a.rows, a.cols, extent, x,
                   beta);
  } else {
    Calls::hdiaspmv(handle, z, y, alpha, values, a.indices, a.pitch, starts, a.rows, a.cols, x,
                    beta);
  }
  return spgpuGetLastStatus(handle);
}

template <class Calls>
spgpuStatus_t multiplyBlock(spgpuHandle_t handle, const Arrays& a, const Operands& operands) {
  const auto& [count, alpha, beta, x, xpitch, y, ypitch, z, zpitch] = operands;
  const Untyped values{a.values};
  const Untyped starts{a.starts};
  if (a.format == Format::csr) {
    return Calls::csrspmm(handle, count, z, zpitch, y, ypitch, alpha, values, a.indices,
                          a.wideStarts ? SPGPU_INDEX_64 : SPGPU_INDEX_32, a.starts, a.rows, a.cols,
                          a.extent, x, xpitch, beta, a.base);
  }
  if (a.format == Format::dia) {
    return Calls::diaspmm(handle, count, z, zpitch, y, ypitch, alpha, values, a.indices, a.pitch,
                          a.rows, a.cols, a.extent, x, xpitch, beta);
  }
  if (a.format == Format::ell) {
    Calls::ellspmm(handle, count, z, zpitch, y, ypitch, alpha, values, a.indices, a.pitch,
                   a.indexPitch, a.lengths, a.rowMap, 0, static_cast<int>(a.extent), a.rows, x,
                   xpitch, beta, a.base);
  } else if (a.format == Format::hell) {
    Calls::hellspmm(handle, count, z, zpitch, y, ypitch, alpha, values, a.indices, a.pitch, starts,
                    a.lengths, a.rowMap, a.rows, x, xpitch, beta, a.base);
  } else {
    Calls::hdiaspmm(handle, count, z, zpitch, y, ypitch, alpha, values, a.indices, a.pitch, starts,
                    a.rows, a.cols, x, xpitch, beta);
  }
  return spgpuGetLastStatus(handle);
}

}  // namespace

spgpuStatus_t multiply(spgpuHandle_t handle, const Arrays& matrix, const Call& call, void* z,
                       int64_t zpitch) {
  const Operands operands{static_cast<int>(call.count),
                          {call.alpha.real, call.alpha.imaginary},
                          {call.beta.real, call.beta.imaginary},
                          {call.x},
                          static_cast<int>(call.ldx),
                          {call.y},
                          static_cast<int>(call.ldy),
                          {z},
                          static_cast<int>(zpitch)};
  return withCalls(matrix.type, [&](auto calls) {
    return call.count == 1 ? multiplyVector<decltype(calls)>(handle, matrix, operands)
                           : multiplyBlock<decltype(calls)>(handle, matrix, operands);
  });
}

bool isClassic(const std::string& format) {
  return format.rfind(classicPrefix, 0) == 0;
}

std::string layoutOf(const std::string& format) {
  return isClassic(format) ? format.substr(classicPrefix.size()) : format;
}

}  // namespace spgpu::client
