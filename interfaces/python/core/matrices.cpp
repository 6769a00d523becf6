// Matrices, their files, products and triangular solves. Every block is dense.
#include <nanobind/stl/complex.h>

#include "interfaces/python/core/call.hpp"

namespace spgpu::python {
namespace {

/// create(handle, &matrix)
template <class Create>
Matrix make(int device, Address stream, const Create& create) {
  spgpuMatrix_t made = nullptr;
  Call(device, stream).run([&](spgpuHandle_t handle) { return create(handle, &made); });
  Matrix matrix{device, own(device, made, spgpuMatrixDestroy)};
  check(spgpuMatrixGetType(made, &matrix.type));
  check(spgpuMatrixGetSize(made, &matrix.rows, &matrix.cols, &matrix.entries));
  return matrix;
}

Matrix create(int device, Address stream, int type, int64_t rows, int64_t cols, int64_t entries,
              bool isCsr, int firstBits, Address first, int columnBits, Address columns,
              Address values, const std::string& options) {
  return make(device, stream, [&](spgpuHandle_t handle, spgpuMatrix_t* made) {
    if (isCsr) {
      return spgpuMatrixCreateCsr(handle, made, type, rows, cols, entries, firstBits, at(first),
                                  columnBits, at(columns), at(values), 0, options.c_str());
    }
    return spgpuMatrixCreateCoo(handle, made, type, rows, cols, entries, columnBits, at(first),
                                at(columns), at(values), 0, options.c_str());
  });
}

Matrix read(int device, int type, const nb::bytes& path, const std::string& options) {
  const char* name = path.c_str();
  return make(device, 0, [&](spgpuHandle_t handle, spgpuMatrix_t* made) {
    return spgpuMatrixRead(handle, made, type, name, options.c_str());
  });
}

Matrix transposed(const Matrix& a, int op, const std::string& options) {
  return make(a.device, 0, [&](spgpuHandle_t handle, spgpuMatrix_t* made) {
    return spgpuMatrixTranspose(handle, made, op, a, options.c_str());
  });
}

void recompute(const Matrix& a) {
  Call(a.device, 0).run([&](spgpuHandle_t handle) { return spgpuMatrixRecompute(handle, a); });
}

Matrix product(const Matrix& a, int opA, const Matrix& b, int opB) {
  return make(a.device, 0, [&](spgpuHandle_t handle, spgpuMatrix_t* made) {
    return spgpuMatrixMultiply(handle, made, opA, a, opB, b, nullptr);
  });
}

Matrix sum(const Matrix& a, std::complex<double> alpha, int opA, const Matrix& b,
           std::complex<double> beta, int opB) {
  return make(a.device, 0, [&](spgpuHandle_t handle, spgpuMatrix_t* made) {
    return client::withCalls(static_cast<Type>(a.type), [&](auto calls) {
      return calls.matrixAdd(handle, made, client::Scalar{alpha.real(), alpha.imag()}, opA, a,
                             client::Scalar{beta.real(), beta.imag()}, opB, b, nullptr);
    });
  });
}

void multiply(const Matrix& a, Address stream, int op, bool isByRow, int64_t count, Address x,
              Address y) {
  const int64_t inputs = op == SPGPU_OP_N ? a.cols : a.rows;
  const int64_t outputs = op == SPGPU_OP_N ? a.rows : a.cols;
  Call(a.device, stream).run(a.type, [&](spgpuHandle_t handle, auto calls) {
    return calls.spmm(handle, op, isByRow ? SPGPU_ROW_MAJOR : SPGPU_COL_MAJOR, count,
                      client::Scalar{1}, a, at(x), isByRow ? count : inputs, client::Scalar{0},
                      at(y), isByRow ? count : outputs);
  });
}

void solveTriangle(const Matrix& a, Address stream, int op, bool isLower, bool isUnit,
                   int64_t count, Address b, Address x) {
  Call(a.device, stream).run(a.type, [&](spgpuHandle_t handle, auto calls) {
    return calls.spsm(handle, op, isLower ? SPGPU_LOWER : SPGPU_UPPER,
                      isUnit ? SPGPU_DIAGONAL_UNIT : SPGPU_DIAGONAL_STORED, count,
                      client::Scalar{1}, a, at(b), a.rows, at(x), a.rows);
  });
}

void setValues(const Matrix& a, Address stream, Address values) {
  Call(a.device, stream).run([&](spgpuHandle_t handle) {
    return spgpuMatrixSetValues(handle, a, at(values));
  });
}

/// From a column-major block on the host.
void setHint(const Matrix& a, const std::string& name, int64_t rows, int64_t cols, Address block) {
  Call(a.device, 0).run([&](spgpuHandle_t handle) {
    if (name == "constraint_rows")
      return spgpuMatrixSetConstraintRows(handle, a, rows, at(block), 0);
    if (name == "coordinates")
      return spgpuMatrixSetCoordinates(handle, a, SPGPU_COL_MAJOR, rows, cols, at(block), rows);
    const auto set = name == "null_space" ? spgpuMatrixSetNullSpace : spgpuMatrixSetNearNullSpace;
    return set(handle, a, SPGPU_COL_MAJOR, cols, at(block), rows);
  });
}

void exportCsr(const Matrix& a, Address offsets, Address columns, Address values) {
  Call(a.device, 0).run([&](spgpuHandle_t handle) {
    return spgpuMatrixExportCsr(handle, a, SPGPU_INDEX_64, at(offsets), SPGPU_INDEX_32, at(columns),
                                at(values), 0);
  });
}

void write(const Matrix& a, const nb::bytes& path) {
  const char* name = path.c_str();
  Call(a.device, 0).run([&](spgpuHandle_t handle) { return spgpuMatrixWrite(handle, a, name); });
}

std::tuple<std::string, std::string> formatOf(const Matrix& a) {
  requireUsable(a.device);
  const char* name = nullptr;
  const char* reason = nullptr;
  check(spgpuMatrixGetFormat(a, &name, &reason));
  return {name, reason};
}

/// The rows, the columns, and the values by columns.
std::tuple<int64_t, int64_t, nb::bytearray> readArray(int type, const nb::bytes& path,
                                                      const std::string& options) {
  const char* name = path.c_str();
  spgpuHandle_t owner = nullptr;
  void* values = nullptr;
  int64_t rows = 0;
  int64_t cols = 0;
  Call(SPGPU_DEVICE_HOST, 0).run([&](spgpuHandle_t handle) {
    return spgpuArrayReadAs(owner = handle, &values, type, &rows, &cols, name, options.c_str());
  });
  const std::shared_ptr<void> owned(values, [=](void* data) { spgpuFree(owner, data); });
  return {rows, cols, nb::bytearray(values, rows * cols * spgpuSizeOf(type))};
}

void writeArray(int type, int64_t rows, int64_t cols, Address values, const nb::bytes& path) {
  const char* name = path.c_str();
  Call(SPGPU_DEVICE_HOST, 0).run([&](spgpuHandle_t handle) {
    return spgpuArrayWrite(handle, at(values), type, rows, cols, rows, name);
  });
}

}  // namespace

void bindMatrices(nb::module_& module) {
  nb::class_<Matrix>(module, "Matrix")
      .def_static("create", create)
      .def_static("read", read)
      .def_ro("device", &Matrix::device)
      .def_ro("type", &Matrix::type)
      .def_ro("rows", &Matrix::rows)
      .def_ro("cols", &Matrix::cols)
      .def_ro("entries", &Matrix::entries)
      .def("format", formatOf)
      .def("transposed", transposed)
      .def("recompute", recompute)
      .def("product", product)
      .def("sum", sum)
      .def("multiply", multiply)
      .def("solve_triangle", solveTriangle)
      .def("set_values", setValues)
      .def("set_hint", setHint)
      .def("export_csr", exportCsr)
      .def("write", write);
  module.def("read_array", readArray);
  module.def("write_array", writeArray);
}

}  // namespace spgpu::python
