#include "io/foreign.hpp"

#include <array>

#include "io/words.hpp"

namespace spgpu {
namespace {

using namespace std::string_view_literals;

struct Form {
  std::string_view signature;
  std::string_view mark;  ///< Somewhere after it. It tells the kinds of zip file apart.
  const char* name;
  const char* remedy;
};

constexpr const char* unpack = "unpack it first";
constexpr const char* saveAsUtf8 = "save it as ASCII or UTF-8";
constexpr const char* saveAsCsv = "save the sheet as CSV";
constexpr const char* writeFromPython = "load it in Python, and write it with scipy.io.mmwrite";

constexpr std::array forms{
    Form{"\xff\xfe", "", "UTF-16 text", saveAsUtf8},
    Form{"\xfe\xff", "", "UTF-16 text", saveAsUtf8},
    Form{"BZh", "", "packed with bzip2", unpack},
    Form{"\3757zXZ", "", "packed with xz", unpack},
    Form{"\x28\xb5\x2f\xfd", "", "packed with zstd", unpack},
    Form{"7z\xbc\xaf", "", "packed with 7-Zip", unpack},
    Form{"\x1f\x8b", "", "packed with a second gzip", unpack},
    Form{"PK\3\4", "format.npy", "a SciPy .npz file",
         "convert it with scipy.io.mmwrite('A.mtx', scipy.sparse.load_npz(FILE))"},
    Form{"PK\3\4", ".npy", "an .npz file of NumPy or SciPy",
         "write an array with numpy.save, or convert a sparse matrix with "
         "scipy.io.mmwrite('A.mtx', scipy.sparse.load_npz(FILE))"},
    Form{"PK\3\4", "data.pkl", "a PyTorch file", writeFromPython},
    Form{"PK\3\4", ".rels", "an Excel workbook", saveAsCsv},
    Form{"PK\3\4", "[Content_Types].xml", "an Excel workbook", saveAsCsv},
    Form{"PK\3\4", "docProps/", "an Excel workbook", saveAsCsv},
    Form{"PK\3\4", "xl/", "an Excel workbook", saveAsCsv},
    Form{"PK\3\4", "opendocument", "an OpenDocument spreadsheet", saveAsCsv},
    Form{"PK\3\4", "", "packed with zip", unpack},
    Form{"\xd0\xcf\x11\xe0", "", "an Excel workbook", saveAsCsv},
    Form{"MATLAB 7.3", "", "a MATLAB .mat file of version 7.3",
         "save it with -v7, and convert that with "
         "scipy.io.mmwrite('A.mtx', scipy.io.loadmat(FILE)['A'])"},
    Form{"MATLAB 5.0", "", "a MATLAB .mat file",
         "convert it with scipy.io.mmwrite('A.mtx', scipy.io.loadmat(FILE)['A'])"},
    Form{"Octave-1-", "", "a binary file of Octave",
         "write a block with save -ascii -double, or a sparse matrix with NIST's mmwrite.m"},
    Form{"\x89HDF", "", "an HDF5 file", "load it with h5py, and write it with scipy.io.mmwrite"},
    Form{"CDF\1", "", "a NetCDF file", writeFromPython},
    Form{"CDF\2", "", "a NetCDF file", writeFromPython},
    Form{"PAR1", "", "a Parquet file", "load it with pandas, and write it as CSV"},
    Form{"\x80\2", "", "a Python pickle", writeFromPython},
    Form{"\x80\3", "", "a Python pickle", writeFromPython},
    Form{"\x80\4", "", "a Python pickle", writeFromPython},
    Form{"\x80\5", "", "a Python pickle", writeFromPython},
    Form{"RDX", "\0"sv, "a data file of R", "write it with Matrix::writeMM or write.csv"},
    Form{"X\n\0"sv, "", "a data file of R", "write it with Matrix::writeMM or write.csv"},
    Form{"%%NVAMGBinary", "", "a binary file of AmgX", "have AmgX write Matrix Market"},
    Form{"Mat Object:", "", "PETSc's printout of a matrix", "write it with PETSc's binary viewer"}};

}  // namespace

void refuseForeignForms(std::string_view start, const Place& file) {
  for (const Form& form : forms) {
    if (startsWith(start, form.signature) && contains(start, form.mark))
      file.failInFile("it is ", form.name, "; ", form.remedy);
  }
}

}  // namespace spgpu
