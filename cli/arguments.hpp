// The command line, as words and as what they mean.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "client/client.hpp"

namespace spgpu::cli {

inline constexpr std::array formatWords{"auto", "csr", "ell", "hell", "dia", "hdia"};

struct Arguments {
  std::vector<std::string> matrices;
  std::string device = "auto";
  std::string reader = "spgpu";
  std::string fileOptions;  ///< As words.
  std::string options;
  std::vector<std::string> types;  ///< None: double, or complex-double for a complex file.

  std::string block;
  std::string output = "-";

  std::map<std::string, std::string> solverOptions;
  std::string rightSides;  ///< Empty: an archive's own, or else one.
  std::string solution;    ///< Empty, here and for the history: it is not written.
  std::string history;
  std::string coordinates;
  std::string nearNullSpace;
  std::string nullSpace;
  std::string constraintRows;
  std::string guess;
  std::string mass;
  std::string count;  ///< Of eigenpairs. Empty: the default, or in bench none.

  std::vector<std::string> elements{"1000", "30000", "1000000", "8000000"};
  std::vector<std::string> kinds{"tall", "vector", "square", "narrow"};
  std::vector<std::string> rows;  ///< None, here and for the sizes: as suits the device.
  std::vector<std::string> sizes;
  std::vector<std::string> widths{"2", "4", "8", "16", "32"};
  std::vector<std::string> formats{formatWords.begin(), formatWords.end()};
  std::vector<std::string> columns;
  std::vector<std::string> layouts{"col"};
  std::vector<std::string> operations{"n"};
  std::vector<std::string> methods;  ///< None, here and in the next: all that suit the matrix.
  std::vector<std::string> preconditioners;
  std::string report;  ///< Empty, here and in the next two: there is no such file.
  std::string chart;
  std::string from;

  bool largest = false;
  bool phases = false;
  bool json = false;
  bool csv = false;
  bool suite = false;
  bool solvers = false;
  bool vectors = false;
  bool dense = false;
  bool sparse = false;
  bool triangular = false;
  bool noPeer = false;

  /// The files that are read beside the matrices. Any name may be empty.
  [[nodiscard]] std::vector<std::string> otherInputs() const {
    return {block, coordinates, nearNullSpace, nullSpace, constraintRows, mass, from};
  }
  [[nodiscard]] bool wantsTable() const { return !json && !csv; }
};

/// The command line is at fault, rather than the input. The functions below throw it.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

int deviceOf(const Arguments& arguments);
std::vector<Type> typesOf(const Arguments& arguments);
/// Counts and ranges of them, from 1 to `most`.
std::vector<int> countsOf(const char* flag, const std::vector<std::string>& words,
                          int most = INT32_MAX);
/// One count, from 1 up.
int countOf(const char* flag, const std::string& word);
/// Every combination of operation, layout and count, with the vector product once for each.
std::vector<client::Form> formsOf(const Arguments& arguments);
void checkMatrixOptions(const Arguments& arguments);
/// The value of the flag --key.
void checkSolverOption(const std::string& key, const std::string& value);

const char* nameOfOperation(spgpuOperation_t op);
const char* nameOfLayout(spgpuLayout_t layout);

}  // namespace spgpu::cli
