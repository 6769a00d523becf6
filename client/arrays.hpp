// A matrix as a caller's own arrays, and one product call for all their formats and types.
#pragma once

#include "client/client.hpp"
#include "engine/options.hpp"

namespace spgpu::client {

/// Such formats stand for the calls on a caller's own arrays, in the layout that follows.
constexpr std::string_view classicPrefix = "classic-";
bool isClassic(const std::string& format);
std::string layoutOf(const std::string& format);

/// What a format does not have stays null.
struct Arrays {
  Format format;
  Type type;
  int rows;
  int cols;
  int base = 0;
  const void* values = nullptr;
  const int* indices = nullptr;  ///< Columns, or the offsets of diagonals.
  const void* starts = nullptr;  ///< Of rows or of hacks.
  bool wideStarts = false;
  const int* lengths = nullptr;
  const int* rowMap = nullptr;
  int pitch = 0;  ///< Or the hack size.
  int indexPitch = 0;
  int64_t extent = 0;  ///< The entries of CSR, the width of ELL, or the diagonals of DIA.
};

/// z = alpha·A·call.x + beta·call.y, by the spmv for one column and otherwise the spmm.
spgpuStatus_t multiply(spgpuHandle_t handle, const Arrays& matrix, const Call& call, void* z,
                       int64_t zpitch);

}  // namespace spgpu::client
