// The library's messages in Fortran's terms: with its names, and with subscripts from 1.
#include <algorithm>
#include <map>
#include <regex>
#include <string>

#include "spgpu/spgpu.h"

namespace {

/// Those that are not simply C's in snake case. Calls have lost `spgpu` and the type's letter.
const std::map<std::string, std::string, std::less<>>& otherNames() {
  static const std::map<std::string, std::string, std::less<>> names{
      {"baseIndex", "base"},
      {"colIndices", "columns"},
      {"cooColsIndices", "columns"},
      {"cooRowIndices", "row_indices"},
      {"ellRowLengths", "lengths"},
      {"nnz", "size(values)"},
      {"rowOffsets", "offsets"},
      {"srcRs", "lengths"},

      {"bcooToBhdia", "spgpu_bcoo_to_bhdia"},
      {"computeBcooSize", "spgpu_coo_to_bcoo"},
      {"computeDiaDiagonalsCount", "spgpu_coo_to_dia"},
      {"computeEllRowLenghts", "spgpu_coo_to_ell"},
      {"computeHdiaHackOffsets", "spgpu_dia_to_hdia"},
      {"computeHdiaHackOffsetsFromCoo", "spgpu_coo_to_hdia"},
      {"computeHellAllocSize", "spgpu_ell_to_hell"},
      {"coo2dia", "spgpu_coo_to_dia"},
      {"cooToBcoo", "spgpu_coo_to_bcoo"},
      {"cooToEll", "spgpu_coo_to_ell"},
      {"cooToHdia", "spgpu_coo_to_hdia"},
      {"diaToHdia", "spgpu_dia_to_hdia"},
      {"ellToHell", "spgpu_ell_to_hell"},
      {"ellToOell", "spgpu_ell_to_oell"},

      {"spgpu_csrspmm", "spgpu_csrspmv"},
      {"spgpu_diaspmm", "spgpu_diaspmv"},
      {"spgpu_eigensolver_create_matrix_free", "spgpu_eigensolver_create"},
      {"spgpu_eigensolver_use_preconditioner", "spgpu_eigensolver_set_preconditioner"},
      {"spgpu_ellspmm", "spgpu_ellspmv"},
      {"spgpu_get_device_name", "spgpu_get_device"},
      {"spgpu_hdiaspmm", "spgpu_hdiaspmv"},
      {"spgpu_hellspmm", "spgpu_hellspmv"},
      {"spgpu_malloc", "spgpu_allocate"},
      {"spgpu_maxpby", "spgpu_axpby"},
      {"spgpu_maxpby_device", "spgpu_axpby_device"},
      {"spgpu_maxy", "spgpu_axy"},
      {"spgpu_maxypbz", "spgpu_axypbz"},
      {"spgpu_mdot_device", "spgpu_dot_device"},
      {"spgpu_memcpy", "spgpu_copy"},
      {"spgpu_mnrm2_device", "spgpu_nrm2_device"},
      {"spgpu_mrscal_device", "spgpu_rscal_device"},
      {"spgpu_solver_create_matrix_free", "spgpu_solver_create"},
      {"spgpu_solver_use_preconditioner", "spgpu_solver_set_preconditioner"},
  };
  return names;
}

template <class Rewrite>
std::string rewritten(const std::string& text, const std::regex& pattern, const Rewrite& rewrite) {
  std::string result;
  auto rest = text.begin();
  for (std::sregex_iterator match(text.begin(), text.end(), pattern), end; match != end; ++match) {
    result.append(rest, (*match)[0].first).append(rewrite(*match));
    rest = (*match)[0].second;
  }
  return result.append(rest, text.end());
}

std::string plusOne(const std::string& number) {
  return std::to_string(std::stoll(number) + 1);
}

std::string fortranName(std::string name) {
  static const std::regex letter(
      "^(spgpu(?:Mpi)?)[SDCZI](?!olver|et[A-Z]|tream|ync|ize|tatus|reate|hoose|estroy)");
  static const std::regex capital("[A-Z]");
  const auto listed = [](const std::string& given) {
    const auto found = otherNames().find(given);
    return found != otherNames().end() ? found->second : given;
  };
  name = std::regex_replace(std::regex_replace(listed(name), letter, "$1_"), capital, "_$&");
  std::transform(name.begin(), name.end(), name.begin(),
                 [](char code) { return code >= 'A' && code <= 'Z' ? code - 'A' + 'a' : code; });
  return listed(name);
}

std::string translate(const std::string& message) {
  static const std::regex place(
      R"(((?:rows?|column|vector) \d+(?:(?: to|, column) \d+)?) \(counted from 0\))");
  static const std::regex number(R"(\d+)");
  // What stands in quotes is the user's.
  static const std::regex name(R"( '[^']*'|\b([a-z]+[A-Z]\w*|nnz\b|\w+(?=\[))(?:\[(\d+)\])?)");
  const size_t colon = message.find(": ");
  if (colon == std::string::npos) return message;
  const std::string call = fortranName(message.substr(0, colon));
  const std::string cause = rewritten(message.substr(colon), place, [](const std::smatch& match) {
    return rewritten(match[1], number, [](const std::smatch& each) { return plusOne(each[0]); });
  });
  // These name the user's files, and quote from them.
  if (call.find("_read") != std::string::npos || call.find("_write") != std::string::npos)
    return call + cause;
  return call + rewritten(cause, name, [](const std::smatch& match) {
           if (!match[1].matched) return match.str();
           return fortranName(match[1]) + (match[2].matched ? '(' + plusOne(match[2]) + ')' : "");
         });
}

}  // namespace

/// It lives until this thread's next call of this.
extern "C" const char* spgpuFortranErrorMessage() noexcept try {
  thread_local std::string message;
  message = translate(spgpuErrorMessage());
  return message.c_str();  // NOLINT(clang-analyzer-cplusplus.InnerPointer): it is thread-local.
} catch (const std::exception&) {
  return spgpuErrorMessage();
}
