// A matrix that every rank knows whole, and its division among them.
#pragma once

#include "spgpu/mpi.h"
#include "tests/support/problem.hpp"

namespace spgpu::test {

int ownRank();
int rankCount();
inline bool isLastRank() {
  return ownRank() == rankCount() - 1;
}

enum class Division { even, uneven, withEmptyRanks };
inline constexpr std::array allDivisions{Division::even, Division::uneven,
                                         Division::withEmptyRanks};

struct Share {
  Share(int length, Division division);

  /// Of a whole block, row by row.
  [[nodiscard]] Numbers of(const Numbers& whole, int64_t count) const {
    return {whole.begin() + first * count, whole.begin() + (first + size) * count};
  }

  int first;
  int size;
};

/// The ranks' bytes, one after another.
RawBytes joinAll(const RawBytes& own);

/// The arguments of a rank's creation, which a test may spoil.
struct OwnRows {
  OwnRows(const Triplets& whole, Type type, Division division, int base = 0);

  [[nodiscard]] RawBytes valuesOf(const Triplets& whole) const;
  spgpuStatus_t create(spgpuHandle_t handle, spgpuMpiMatrix_t* matrix,
                       const char* options = nullptr) const;

  Share rows;
  Share cols;
  Type type;
  int base;
  std::vector<int> offsets;
  std::vector<int64_t> columns;
  std::vector<int64_t> sources;
  RawBytes values;
};

class Divided {
 public:
  Divided(const client::Handle& handle, const OwnRows& own, const char* options = "updatable=yes");

  [[nodiscard]] spgpuMpiMatrix_t matrix() const { return matrix_.get(); }
  void destroy() { matrix_.reset(); }
  [[nodiscard]] client::OwnedSolver solver(const std::string& options) const;
  [[nodiscard]] OwnedPreconditioner preconditioner(const std::string& options) const;

  /// These take and give whole blocks.
  [[nodiscard]] Numbers apply(spgpuPreconditioner_t object, const Numbers& r, int count = 1,
                              spgpuOperation_t op = SPGPU_OP_N) const;
  [[nodiscard]] RawBytes multiply(const Trial& trial, const Numbers& x, const Numbers& y) const;
  [[nodiscard]] Solution solve(spgpuSolver_t solver, const Numbers& b, int count = 1,
                               spgpuOperation_t op = SPGPU_OP_N) const;

 private:
  const client::Handle& handle_;
  OwnRows own_;
  std::unique_ptr<spgpuMpiMatrixStruct, decltype(&spgpuMpiMatrixDestroy)> matrix_{
      nullptr, spgpuMpiMatrixDestroy};
};

}  // namespace spgpu::test
