// What the entry points of solvers and preconditioners share.
#pragma once

#include "solvers/core/preconditioner.hpp"
#include "spgpu/boundary/arguments.hpp"
#include "spgpu/boundary/objects.hpp"

namespace spgpu {
class DistributedSystem;
}

struct spgpuPreconditionerStruct {
  int device;
  spgpu::Type type;
  std::shared_ptr<spgpu::DistributedSystem> system{};  ///< Null unless its rows are divided.
  spgpuHandle_t user = nullptr;  ///< The handle of the call that is under way, for that system.
  std::shared_ptr<spgpu::solvers::Preconditioner> preconditioner{};  ///< Solvers keep it alive.
};

namespace spgpu {

/// Both must outlive it. It multiplies with whatever the handle is at the time.
std::shared_ptr<solvers::Operator> operatorOf(DistributedSystem& system,
                                              const spgpuHandle_t& handle);

inline const Matrix& squareMatrixOf(const Context& context, spgpuMatrix_t matrix) {
  const Matrix& found = matrixOf(context, matrix);
  const Shape& shape = found.shape();
  require(shape.rows == shape.cols, "A has ", shape.rows, " rows and ", shape.cols,
          " columns, but must be square");
  return found;
}

template <class Public>
solvers::Columns checkedColumns(const Context& context, const char* name, const Public* data,
                                const char* pitchName, const Extent& extent) {
  checkedExtent("rows", pitchName, extent);
  require(extent.pitch >= extent.length, pitchName, " is ", extent.pitch, ", less than the ",
          extent.length, " rows of ", name);
  const auto* elements =
      Checker(context, Checks::full).input(name, data, extent.length > 0 && extent.count > 0);
  return {const_cast<Own<Public>*>(elements), extent.pitch, static_cast<int>(extent.count)};
}

/// Their columns may well alternate.
inline bool overlap(const solvers::Columns& left, int64_t leftRows, const solvers::Columns& right,
                    int64_t rightRows, int64_t elementBytes) {
  const auto topOf = [&](const solvers::Columns& columns, int64_t index) {
    return reinterpret_cast<intptr_t>(columns.data) + index * columns.pitch * elementBytes;
  };
  for (int first = 0, second = 0; first < left.count && second < right.count;) {
    const int64_t gap = topOf(right, second) - topOf(left, first);
    if (leftRows > 0 && rightRows > 0 &&
        std::abs(gap) < (gap > 0 ? leftRows : rightRows) * elementBytes)
      return true;
    ++(gap > 0 ? first : second);
  }
  return false;
}

/// The string lives until this thread's next description.
inline void deliverFacts(const char** output, std::string facts) {
  thread_local std::string kept;
  require(output != nullptr, "facts is NULL");
  *output = (kept = std::move(facts)).c_str();
}

}  // namespace spgpu
