// Entry points that write matrices, and that read and write dense blocks.
#include <climits>

#include "io/reader.hpp"
#include "io/writer.hpp"
#include "spgpu/boundary/arguments.hpp"
#include "spgpu/boundary/objects.hpp"

using namespace spgpu;

namespace {

spgpuStatus_t readArray(const char* call, spgpuHandle_t handle, void** values, spgpuType_t type,
                        int64_t* rows, int64_t* cols, const char* path, const char* options) {
  deliver<void*>(values, nullptr);
  return guard(call, handle, [&](const Context& context) {
    require(values != nullptr, "values is NULL");
    const Type wanted = checkedType(type);
    requireNoCapture(context.queue());
    const HostArray array = HostArray::of(
        readMatrixFile(checkedPath(path), Reading::block, fileOptionTable().parse(options)).matrix,
        wanted);
    *values = Bytes::copyOf(context.queue(), array.values.data(), array.values.size()).giveUp();
    deliver<int64_t>(rows, array.rows);
    deliver<int64_t>(cols, array.cols);
  });
}

}  // namespace

spgpuStatus_t spgpuMatrixWrite(spgpuHandle_t handle, spgpuMatrix_t A, const char* path) {
  return guard(__func__, handle, [&](const Context& context) {
    const Matrix& matrix = matrixOf(context, A);
    requireNoCapture(context.queue());
    Output output(checkedPath(path));
    Csr copy = matrix.toCsr(context.queue());
    context.queue().wait();
    copy = moveTo({}, std::move(copy));
    writeMatrixMarket(output, copy.pattern.view(), copy.valuesView());
  });
}

spgpuStatus_t spgpuArrayRead(spgpuHandle_t handle, void** values, spgpuType_t type, int64_t* rows,
                             int64_t* cols, const char* path) {
  return readArray(__func__, handle, values, type, rows, cols, path, nullptr);
}

spgpuStatus_t spgpuArrayReadAs(spgpuHandle_t handle, void** values, spgpuType_t type, int64_t* rows,
                               int64_t* cols, const char* path, const char* options) {
  return readArray(__func__, handle, values, type, rows, cols, path, options);
}

spgpuStatus_t spgpuArrayWrite(spgpuHandle_t handle, const void* values, spgpuType_t type,
                              int64_t rows, int64_t cols, int64_t ld, const char* path) {
  return guard(__func__, handle, [&](const Context& context) {
    const int size = sizeOf(checkedType(type));
    checkedExtent("rows", "ld",
                  {checkedSize("rows", rows, INT_MAX), checkedSize("cols", cols, INT_MAX), ld});
    requireValues("values", values, rows * cols, checkedType(type));
    requireNoCapture(context.queue());
    Output output(checkedPath(path));
    const HostArray array = HostArray::zeros(static_cast<int>(rows), static_cast<int>(cols),
                                             checkedType(type), "a copy of values");
    const int64_t together = ld == rows ? cols : 1;
    for (int64_t column = 0; column < cols && rows > 0; column += together) {
      copyBytes(context.queue(), &array.values[column * rows * size],
                static_cast<const char*>(values) + column * ld * size, together * rows * size);
    }
    writeMatrixMarket(output, array);
  });
}
