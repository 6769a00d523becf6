// Where the command's matrices come from: files, folders and generators.
#pragma once

#include "cli/arguments.hpp"
#include "io/array.hpp"
#include "io/reader.hpp"

namespace spgpu::cli {

/// .mtx, .tar.gz and the like.
bool hasMatrixEnding(const std::string& path);

/// An existing file wins over a generator of the same name.
bool isGenerated(const std::string& name);

MatrixFile load(const Arguments& arguments, const std::string& name,
                Reading reading = Reading::matrix);

/// Vectors side by side, which need so many rows. A single row of that length is turned into a
/// column.
Csr loadColumns(const Arguments& arguments, const std::string& name, int64_t rows);

void requireSquare(const std::string& name, const Shape& shape);

/// With the suffix _b, the NAME_b.mtx beside a NAME.mtx, if there is one.
std::optional<std::string> fileBeside(const std::string& path, const char* suffix);

/// From that file or, without one, those that the matrix's generator has.
std::optional<HostArray> coordinatesOf(const Arguments& arguments, const std::string& matrix,
                                       const std::string& file);

/// As dense columns of that type. A failure names their origin.
HostArray blockOf(const Csr& matrix, Type type, const std::string& origin);

/// Nothing if no file is named. It needs so many rows, which the matrix has as `what`.
std::optional<HostArray> columnsFrom(const Arguments& arguments, const std::string& file, int rows,
                                     const char* what, Type type);

/// From the files that the flags name.
client::Geometry geometryOf(const Arguments& arguments, int rows, Type type);

/// That of --mass, where one column stands for a diagonal.
std::optional<Csr> massOf(const Arguments& arguments, int rows);

/// A folder stands for the matrix files in and below it, in order. Any other name stands for
/// itself.
std::vector<std::string> matricesIn(const std::string& name);

}  // namespace spgpu::cli
