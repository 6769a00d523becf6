// Entry points for the element-by-element calls of vector.h and arrays.h.
#include "engine/vectors.hpp"
#include "kernels/vector/indexed.hpp"
#include "spgpu/boundary/arguments.hpp"
#include "spgpu/boundary/objects.hpp"

using namespace spgpu;

namespace {

/// `describe(check)` gives the streams and the formula, and is asked only if there are elements.
template <class Formula, class Describe>
void updateClassic(const char* call, spgpuHandle_t handle, Extent extent,
                   const Describe& describe) {
  guardClassic(call, handle, [&](const Context& context) {
    if (extent.length <= 0 || extent.count <= 0) return;
    requireApart("pitch", extent);
    update<Formula>(context, describe(Checker(context, Checks::classic), extent));
  });
}

template <class Formula, class Describe>
spgpuStatus_t updateChecked(const char* call, spgpuHandle_t handle, Extent given,
                            const Describe& describe) {
  return guard(call, handle, [&](const Context& context) {
    const Extent extent = checkedExtent("n", "pitch", given);
    if (extent.length == 0 || extent.count == 0) return;
    update<Formula>(context, describe(Checker(context, Checks::full), extent));
  });
}

/// An operand that becomes something plus `keep` times itself.
template <class P>
Stream<Own<P>> kept(const Checker& check, const char* name, P* array, P keep) {
  return {check.input(name, array, !isZero(own(keep))), check.output(name, array)};
}

template <class P>
void axpby(const char* call, spgpuHandle_t handle, Extent given, const char* name, P* z, P beta,
           P* y, P alpha, P* x) {
  using Formula = Chain<Own<P>, 1>;
  updateClassic<Formula>(call, handle, given, [&](const Checker& check, Extent extent) {
    return Update<Formula>{
        extent,
        {{{check.input("x", x)}, {check.input("y", y, !isZero(own(beta))), check.output(name, z)}}},
        {{own(alpha)}, {own(beta)}}};
  });
}

template <class P>
void axypbz(const char* call, spgpuHandle_t handle, Extent given, const char* name, P* w, P beta,
            P* z, P alpha, P* x, P* y, bool readsFactors) {
  using Formula = ScaledProduct<Own<P>>;
  updateClassic<Formula>(call, handle, given, [&](const Checker& check, Extent extent) {
    return Update<Formula>{extent,
                           {{{check.input("x", x, readsFactors)},
                             {check.input("y", y, readsFactors)},
                             {check.input("z", z, !isZero(own(beta))), check.output(name, w)}}},
                           {own(alpha), own(beta)}};
  });
}

template <class P>
void absolute(const char* call, spgpuHandle_t handle, P* y, int n, P alpha, P* x) {
  using Formula = ScaledModulus<Own<P>>;
  updateClassic<Formula>(call, handle, {n}, [&](const Checker& check, Extent extent) {
    return Update<Formula>{extent, {{{check.input("x", x), check.output("y", y)}}}, {own(alpha)}};
  });
}

template <class P>
void updateTwo(const char* call, spgpuHandle_t handle, int n, P alpha, P beta, P gamma, P delta,
               P* x, P* y, P* z) {
  using Formula = Chain<Own<P>, 2>;
  updateClassic<Formula>(call, handle, {n}, [&](const Checker& check, Extent extent) {
    require(y == nullptr || y != z, "y and z are the same array");
    return Update<Formula>{
        extent,
        {{{check.input("x", x)}, kept(check, "y", y, beta), kept(check, "z", z, delta)}},
        {{own(alpha), own(gamma)}, {own(beta), own(delta)}}};
  });
}

template <class P>
void updateThree(const char* call, spgpuHandle_t handle, int n, Chain<Own<P>, 3> chain, P* x, P* y,
                 P* z, P* w) {
  using Formula = Chain<Own<P>, 3>;
  updateClassic<Formula>(call, handle, {n}, [&](const Checker& check, Extent extent) {
    const auto inPlace = [&](const char* name, P* array) {
      return Stream<Own<P>>{check.input(name, array), check.output(name, array)};
    };
    const Update<Formula> job{
        extent,
        {{{check.input("x", x)}, inPlace("y", y), inPlace("z", z), inPlace("w", w)}},
        chain};
    require(y != z && y != w && z != w, "two of y, z and w are the same array");
    return job;
  });
}

template <class P>
void fill(const char* call, spgpuHandle_t handle, int64_t first, int64_t last, int baseIndex, P val,
          P* y) {
  using Formula = Constant<Own<P>>;
  updateClassic<Formula>(
      call, handle, {last - first + 1}, [&](const Checker& check, Extent extent) {
        return Update<Formula>{
            extent, {{{nullptr, check.output("y", y) + (first - baseIndex)}}}, {own(val)}};
      });
}

template <class P>
void gath(const char* call, spgpuHandle_t handle, P* xValues, IndexList list, const P* y) {
  guardClassic(call, handle, [&](const Context& context) {
    if (list.count <= 0) return;
    const Checker check(context, Checks::classic);
    check.input("xIndices", list.indices);
    gather(context.queue(), list, check.input("y", y), check.output("xValues", xValues));
  });
}

template <class P>
void scat(const char* call, spgpuHandle_t handle, P* y, const P* xValues, IndexList list, P beta) {
  guardClassic(call, handle, [&](const Context& context) {
    if (list.count <= 0) return;
    const Checker check(context, Checks::classic);
    check.input("xIndices", list.indices);
    scatter(context.queue(), list, check.input("xValues", xValues), own(beta),
            check.output("y", y));
  });
}

template <class P>
spgpuStatus_t axpbyDevice(const char* call, spgpuHandle_t handle, Extent given, P* z, Ratio<P> beta,
                          const P* y, Ratio<P> alpha, const P* x) {
  using Formula = RatioChain<Own<P>>;
  return updateChecked<Formula>(call, handle, given, [&](const Checker& check, Extent extent) {
    return Update<Formula>{
        extent,
        {{{check.input("x", x, !isZero(own(alpha.factor)))},
          {check.input("y", y, !isZero(own(beta.factor))), check.output("z", z)}}},
        {{own(alpha.factor), check.optional("alphaTop", alpha.tops),
          check.optional("alphaBottom", alpha.bottoms)},
         {own(beta.factor), check.optional("betaTop", beta.tops),
          check.optional("betaBottom", beta.bottoms)}}};
  });
}

template <class P, class R>
spgpuStatus_t rscalDevice(const char* call, spgpuHandle_t handle, Extent given, P* y,
                          const R* divisor, const P* x) {
  using Formula = Division<Own<P>>;
  return updateChecked<Formula>(call, handle, given, [&](const Checker& check, Extent extent) {
    return Update<Formula>{
        extent, {{{check.input("x", x), check.output("y", y)}}}, {check.input("divisor", divisor)}};
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SPGPU_STAMP_MOVES(X, T, R)                                                                 \
  void spgpu##X##setscal(spgpuHandle_t handle, int first, int last, int baseIndex, T val, T* y) {  \
    fill(__func__, handle, first, last, baseIndex, val, y);                                        \
  }                                                                                                \
  void spgpu##X##gath(spgpuHandle_t handle, T* xValues, int xNnz, const int* xIndices,             \
                      int xBaseIndex, const T* y) {                                                \
    gath(__func__, handle, xValues, {xIndices, xNnz, xBaseIndex}, y);                              \
  }                                                                                                \
  void spgpu##X##scat(spgpuHandle_t handle, T* y, int xNnz, const T* xValues, const int* xIndices, \
                      int xBaseIndex, T beta) {                                                    \
    scat(__func__, handle, y, xValues, {xIndices, xNnz, xBaseIndex}, beta);                        \
  }

#define SPGPU_STAMP_CLASSIC(X, T, R)                                                               \
  void spgpu##X##scal(spgpuHandle_t handle, T* y, int n, T alpha, T* x) {                          \
    axpby<T>(__func__, handle, {n}, "y", y, {}, nullptr, alpha, x);                                \
  }                                                                                                \
  void spgpu##X##abs(spgpuHandle_t handle, T* y, int n, T alpha, T* x) {                           \
    absolute(__func__, handle, y, n, alpha, x);                                                    \
  }                                                                                                \
  void spgpu##X##axpby(spgpuHandle_t handle, T* z, int n, T beta, T* y, T alpha, T* x) {           \
    axpby(__func__, handle, {n}, "z", z, beta, y, alpha, x);                                       \
  }                                                                                                \
  void spgpu##X##maxpby(spgpuHandle_t handle, T* z, int n, T beta, T* y, T alpha, T* x, int count, \
                        int pitch) {                                                               \
    axpby(__func__, handle, {n, count, pitch}, "z", z, beta, y, alpha, x);                         \
  }                                                                                                \
  void spgpu##X##axy(spgpuHandle_t handle, T* z, int n, T alpha, T* x, T* y) {                     \
    axypbz<T>(__func__, handle, {n}, "z", z, {}, nullptr, alpha, x, y, true);                      \
  }                                                                                                \
  void spgpu##X##maxy(spgpuHandle_t handle, T* z, int n, T alpha, T* x, T* y, int count,           \
                      int pitch) {                                                                 \
    axypbz<T>(__func__, handle, {n, count, pitch}, "z", z, {}, nullptr, alpha, x, y, true);        \
  }                                                                                                \
  void spgpu##X##axypbz(spgpuHandle_t handle, T* w, int n, T beta, T* z, T alpha, T* x, T* y) {    \
    axypbz(__func__, handle, {n}, "w", w, beta, z, alpha, x, y, !isZero(own(alpha)));              \
  }                                                                                                \
  void spgpu##X##maxypbz(spgpuHandle_t handle, T* w, int n, T beta, T* z, T alpha, T* x, T* y,     \
                         int count, int pitch) {                                                   \
    axypbz(__func__, handle, {n, count, pitch}, "w", w, beta, z, alpha, x, y,                      \
           !isZero(own(alpha)));                                                                   \
  }                                                                                                \
  void spgpu##X##upd_xyz(spgpuHandle_t handle, int n, T alpha, T beta, T gamma, T delta, T* x,     \
                         T* y, T* z) {                                                             \
    updateTwo(__func__, handle, n, alpha, beta, gamma, delta, x, y, z);                            \
  }                                                                                                \
  void spgpu##X##abgdxyz(spgpuHandle_t handle, int n, T alpha, T beta, T gamma, T delta, T* x,     \
                         T* y, T* z) {                                                             \
    updateTwo(__func__, handle, n, alpha, beta, gamma, delta, x, y, z);                            \
  }                                                                                                \
  void spgpu##X##xyzw(spgpuHandle_t handle, int n, T a, T b, T c, T d, T e, T f, T* x, T* y, T* z, \
                      T* w) {                                                                      \
    updateThree(__func__, handle, n, {{own(a), own(c), own(e)}, {own(b), own(d), own(f)}}, x, y,   \
                z, w);                                                                             \
  }

#define SPGPU_STAMP_DEVICE(X, T, R)                                                                \
  spgpuStatus_t spgpu##X##axpbyDevice(spgpuHandle_t handle, T* z, int64_t n, T beta,               \
                                      const T* betaTop, const T* betaBottom, const T* y, T alpha,  \
                                      const T* alphaTop, const T* alphaBottom, const T* x) {       \
    return axpbyDevice<T>(__func__, handle, {n}, z, {beta, betaTop, betaBottom}, y,                \
                          {alpha, alphaTop, alphaBottom}, x);                                      \
  }                                                                                                \
  spgpuStatus_t spgpu##X##maxpbyDevice(spgpuHandle_t handle, T* z, int64_t n, T beta,              \
                                       const T* betaTop, const T* betaBottom, const T* y, T alpha, \
                                       const T* alphaTop, const T* alphaBottom, const T* x,        \
                                       int64_t count, int64_t pitch) {                             \
    return axpbyDevice<T>(__func__, handle, {n, count, pitch}, z, {beta, betaTop, betaBottom}, y,  \
                          {alpha, alphaTop, alphaBottom}, x);                                      \
  }                                                                                                \
  spgpuStatus_t spgpu##X##rscalDevice(spgpuHandle_t handle, T* y, int64_t n, const R* divisor,     \
                                      const T* x) {                                                \
    return rscalDevice(__func__, handle, {n}, y, divisor, x);                                      \
  }                                                                                                \
  spgpuStatus_t spgpu##X##mrscalDevice(spgpuHandle_t handle, T* y, int64_t n, const R* divisor,    \
                                       const T* x, int64_t count, int64_t pitch) {                 \
    return rscalDevice(__func__, handle, {n, count, pitch}, y, divisor, x);                        \
  }
// NOLINTEND(bugprone-macro-parentheses)

SPGPU_STAMP_MOVES(I, int, int)
SPGPU_FOR_EACH_LETTER(SPGPU_STAMP_MOVES)
SPGPU_FOR_EACH_LETTER(SPGPU_STAMP_CLASSIC)
SPGPU_FOR_EACH_LETTER(SPGPU_STAMP_DEVICE)
