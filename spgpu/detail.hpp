// The errors of spgpu.hpp, and how it reaches the C calls. Include <spgpu/spgpu.hpp> for them.
#ifndef SPGPU_DETAIL_HPP
#define SPGPU_DETAIL_HPP

#include <complex>
#include <cstdint>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>

#include "spgpu.h"

namespace spgpu {
// It keeps these names apart from those inside the static library.
inline namespace v1 {

/// what() is spgpuErrorMessage.
class Error : public std::runtime_error {
 public:
  explicit Error(spgpuStatus_t status) : std::runtime_error(spgpuErrorMessage()), status_(status) {}
  [[nodiscard]] spgpuStatus_t status() const noexcept { return status_; }

 private:
  spgpuStatus_t status_;
};

/// For the status that a C call has just returned.
inline void check(spgpuStatus_t status) {
  if (status != SPGPU_SUCCESS) throw Error(status);
}

/// An object's description, by its keys.
using Facts = std::map<std::string, std::string>;

namespace detail {

template <class T>
constexpr spgpuType_t typeOf() {
  using std::is_same_v;
  constexpr spgpuType_t type = is_same_v<T, float>                  ? SPGPU_TYPE_FLOAT
                               : is_same_v<T, double>               ? SPGPU_TYPE_DOUBLE
                               : is_same_v<T, std::complex<float>>  ? SPGPU_TYPE_COMPLEX_FLOAT
                               : is_same_v<T, std::complex<double>> ? SPGPU_TYPE_COMPLEX_DOUBLE
                                                                    : SPGPU_TYPE_INT;
  static_assert(type != SPGPU_TYPE_INT, "values are float, double, or std::complex of either");
  return type;
}

template <class Index>
constexpr spgpuIndex_t indexOf() {
  static_assert(std::is_integral_v<Index> && std::is_signed_v<Index> &&
                    (sizeof(Index) == 4 || sizeof(Index) == 8),
                "indices are signed integers of 32 or 64 bits");
  return sizeof(Index) == 4 ? SPGPU_INDEX_32 : SPGPU_INDEX_64;
}

/// T, for an argument that has no say in what T is.
template <class T>
using Given = std::common_type_t<T>;

/// An argument as C takes it.
template <class Argument>
auto toC(Argument argument) {
  using Element = std::remove_const_t<std::remove_pointer_t<Argument>>;
  constexpr bool isSingle = std::is_same_v<Element, std::complex<float>>;
  using Complex = std::conditional_t<isSingle, cuFloatComplex, cuDoubleComplex>;
  if constexpr (!isSingle && !std::is_same_v<Element, std::complex<double>>) {
    return argument;
  } else if constexpr (std::is_pointer_v<Argument>) {
    return reinterpret_cast<Complex*>(const_cast<Element*>(argument));
  } else {
    return Complex{argument.real(), argument.imag()};
  }
}

/// Of the S, D, C and Z forms, the one for T.
template <class T, class Forms, class... Arguments>
spgpuStatus_t statusOf(const Forms& forms, Arguments... arguments) {
  return std::get<typeOf<T>() - SPGPU_TYPE_FLOAT>(forms)(toC(arguments)...);
}

template <class T, class Forms, class... Arguments>
void call(const Forms& forms, Arguments... arguments) {
  check(statusOf<T>(forms, arguments...));
}

/// A string or NULL, as an argument.
class Text {
 public:
  // NOLINTBEGIN(google-explicit-constructor): callers never name this type.
  Text(const char* letters = nullptr) noexcept : letters_(letters) {}
  Text(const std::string& letters) noexcept : letters_(letters.c_str()) {}
  // NOLINTEND(google-explicit-constructor)
  [[nodiscard]] const char* get() const noexcept { return letters_; }

 private:
  const char* letters_;
};

[[noreturn]] inline void refuse(const char* call, const std::string& cause) {
  throw Error(spgpuReportFailure(SPGPU_INVALID_ARGUMENT, call, cause.c_str()));
}

inline void requireSize(const char* call, const char* name, std::int64_t size,
                        std::int64_t wanted) {
  if (size == wanted) return;
  refuse(call, name + (" has " + std::to_string(size)) + " elements, but needs " +
                   std::to_string(wanted));
}

template <class Object>
Facts factsOf(spgpuStatus_t (*describe)(Object, const char**), Object object) {
  const char* description = nullptr;
  check(describe(object, &description));
  std::istringstream lines(description);
  Facts facts;
  for (std::string key; std::getline(lines, key, '=');) std::getline(lines, facts[key]);
  return facts;
}

struct Destroy {
  void operator()(spgpuMatrix_t matrix) const noexcept { spgpuMatrixDestroy(matrix); }
  void operator()(spgpuPreconditioner_t M) const noexcept { spgpuPreconditionerDestroy(M); }
  void operator()(spgpuEigensolver_t E) const noexcept { spgpuEigensolverDestroy(E); }
  void operator()(spgpuSolver_t solver) const noexcept { spgpuSolverDestroy(solver); }
};

}  // namespace detail

}  // namespace v1
}  // namespace spgpu

#endif
