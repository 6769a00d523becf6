/* The classic calls on vectors. All are queued and capturable, but for the reductions, which wait
 * for the current stream. All give the same bits on every run, but for scat with repeated indices.
 *
 * A size or count of 0 or less does nothing. An operand that is "not read" may be NULL. An output
 * may be the same array as an input, but may not overlap it otherwise. The forms with an m work
 * on count columns, which are pitch elements apart in every operand. */
#include "core.h" /* Outside the guard, for its macros. */

#ifndef SPGPU_CLASSIC_VECTOR_H
#define SPGPU_CLASSIC_VECTOR_H

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Element by element ---- */

/* y = alpha * x */
void spgpuSscal(spgpuHandle_t handle, float* y, int n, float alpha, float* x);
void spgpuDscal(spgpuHandle_t handle, double* y, int n, double alpha, double* x);
void spgpuCscal(spgpuHandle_t handle, cuFloatComplex* y, int n, cuFloatComplex alpha,
                cuFloatComplex* x);
void spgpuZscal(spgpuHandle_t handle, cuDoubleComplex* y, int n, cuDoubleComplex alpha,
                cuDoubleComplex* x);

/* y = alpha * |x|, with the modulus of a complex number. */
void spgpuSabs(spgpuHandle_t handle, float* y, int n, float alpha, float* x);
void spgpuDabs(spgpuHandle_t handle, double* y, int n, double alpha, double* x);
void spgpuCabs(spgpuHandle_t handle, cuFloatComplex* y, int n, cuFloatComplex alpha,
               cuFloatComplex* x);
void spgpuZabs(spgpuHandle_t handle, cuDoubleComplex* y, int n, cuDoubleComplex alpha,
               cuDoubleComplex* x);

/* z = beta * y + alpha * x. With beta = 0, y is not read. */
void spgpuSaxpby(spgpuHandle_t handle, float* z, int n, float beta, float* y, float alpha,
                 float* x);
void spgpuDaxpby(spgpuHandle_t handle, double* z, int n, double beta, double* y, double alpha,
                 double* x);
void spgpuCaxpby(spgpuHandle_t handle, cuFloatComplex* z, int n, cuFloatComplex beta,
                 cuFloatComplex* y, cuFloatComplex alpha, cuFloatComplex* x);
void spgpuZaxpby(spgpuHandle_t handle, cuDoubleComplex* z, int n, cuDoubleComplex beta,
                 cuDoubleComplex* y, cuDoubleComplex alpha, cuDoubleComplex* x);

void spgpuSmaxpby(spgpuHandle_t handle, float* z, int n, float beta, float* y, float alpha,
                  float* x, int count, int pitch);
void spgpuDmaxpby(spgpuHandle_t handle, double* z, int n, double beta, double* y, double alpha,
                  double* x, int count, int pitch);
void spgpuCmaxpby(spgpuHandle_t handle, cuFloatComplex* z, int n, cuFloatComplex beta,
                  cuFloatComplex* y, cuFloatComplex alpha, cuFloatComplex* x, int count, int pitch);
void spgpuZmaxpby(spgpuHandle_t handle, cuDoubleComplex* z, int n, cuDoubleComplex beta,
                  cuDoubleComplex* y, cuDoubleComplex alpha, cuDoubleComplex* x, int count,
                  int pitch);

/* z = alpha * x * y */
void spgpuSaxy(spgpuHandle_t handle, float* z, int n, float alpha, float* x, float* y);
void spgpuDaxy(spgpuHandle_t handle, double* z, int n, double alpha, double* x, double* y);
void spgpuCaxy(spgpuHandle_t handle, cuFloatComplex* z, int n, cuFloatComplex alpha,
               cuFloatComplex* x, cuFloatComplex* y);
void spgpuZaxy(spgpuHandle_t handle, cuDoubleComplex* z, int n, cuDoubleComplex alpha,
               cuDoubleComplex* x, cuDoubleComplex* y);

void spgpuSmaxy(spgpuHandle_t handle, float* z, int n, float alpha, float* x, float* y, int count,
                int pitch);
void spgpuDmaxy(spgpuHandle_t handle, double* z, int n, double alpha, double* x, double* y,
                int count, int pitch);
void spgpuCmaxy(spgpuHandle_t handle, cuFloatComplex* z, int n, cuFloatComplex alpha,
                cuFloatComplex* x, cuFloatComplex* y, int count, int pitch);
void spgpuZmaxy(spgpuHandle_t handle, cuDoubleComplex* z, int n, cuDoubleComplex alpha,
                cuDoubleComplex* x, cuDoubleComplex* y, int count, int pitch);

/* w = beta * z + alpha * x * y. The operands of a zero alpha or beta are not read. */
void spgpuSaxypbz(spgpuHandle_t handle, float* w, int n, float beta, float* z, float alpha,
                  float* x, float* y);
void spgpuDaxypbz(spgpuHandle_t handle, double* w, int n, double beta, double* z, double alpha,
                  double* x, double* y);
void spgpuCaxypbz(spgpuHandle_t handle, cuFloatComplex* w, int n, cuFloatComplex beta,
                  cuFloatComplex* z, cuFloatComplex alpha, cuFloatComplex* x, cuFloatComplex* y);
void spgpuZaxypbz(spgpuHandle_t handle, cuDoubleComplex* w, int n, cuDoubleComplex beta,
                  cuDoubleComplex* z, cuDoubleComplex alpha, cuDoubleComplex* x,
                  cuDoubleComplex* y);

void spgpuSmaxypbz(spgpuHandle_t handle, float* w, int n, float beta, float* z, float alpha,
                   float* x, float* y, int count, int pitch);
void spgpuDmaxypbz(spgpuHandle_t handle, double* w, int n, double beta, double* z, double alpha,
                   double* x, double* y, int count, int pitch);
void spgpuCmaxypbz(spgpuHandle_t handle, cuFloatComplex* w, int n, cuFloatComplex beta,
                   cuFloatComplex* z, cuFloatComplex alpha, cuFloatComplex* x, cuFloatComplex* y,
                   int count, int pitch);
void spgpuZmaxypbz(spgpuHandle_t handle, cuDoubleComplex* w, int n, cuDoubleComplex beta,
                   cuDoubleComplex* z, cuDoubleComplex alpha, cuDoubleComplex* x,
                   cuDoubleComplex* y, int count, int pitch);

/* y = alpha * x + beta * y, and then z = gamma * y + delta * z, under two names. The old y is not
 * read if beta = 0, nor the old z if delta = 0. */
void spgpuSupd_xyz(spgpuHandle_t handle, int n, float alpha, float beta, float gamma, float delta,
                   float* x, float* y, float* z);
void spgpuDupd_xyz(spgpuHandle_t handle, int n, double alpha, double beta, double gamma,
                   double delta, double* x, double* y, double* z);
void spgpuCupd_xyz(spgpuHandle_t handle, int n, cuFloatComplex alpha, cuFloatComplex beta,
                   cuFloatComplex gamma, cuFloatComplex delta, cuFloatComplex* x, cuFloatComplex* y,
                   cuFloatComplex* z);
void spgpuZupd_xyz(spgpuHandle_t handle, int n, cuDoubleComplex alpha, cuDoubleComplex beta,
                   cuDoubleComplex gamma, cuDoubleComplex delta, cuDoubleComplex* x,
                   cuDoubleComplex* y, cuDoubleComplex* z);

void spgpuSabgdxyz(spgpuHandle_t handle, int n, float alpha, float beta, float gamma, float delta,
                   float* x, float* y, float* z);
void spgpuDabgdxyz(spgpuHandle_t handle, int n, double alpha, double beta, double gamma,
                   double delta, double* x, double* y, double* z);
void spgpuCabgdxyz(spgpuHandle_t handle, int n, cuFloatComplex alpha, cuFloatComplex beta,
                   cuFloatComplex gamma, cuFloatComplex delta, cuFloatComplex* x, cuFloatComplex* y,
                   cuFloatComplex* z);
void spgpuZabgdxyz(spgpuHandle_t handle, int n, cuDoubleComplex alpha, cuDoubleComplex beta,
                   cuDoubleComplex gamma, cuDoubleComplex delta, cuDoubleComplex* x,
                   cuDoubleComplex* y, cuDoubleComplex* z);

/* y = a * x + b * y, then z = c * y + d * z, and then w = e * z + f * w. */
void spgpuSxyzw(spgpuHandle_t handle, int n, float a, float b, float c, float d, float e, float f,
                float* x, float* y, float* z, float* w);
void spgpuDxyzw(spgpuHandle_t handle, int n, double a, double b, double c, double d, double e,
                double f, double* x, double* y, double* z, double* w);
void spgpuCxyzw(spgpuHandle_t handle, int n, cuFloatComplex a, cuFloatComplex b, cuFloatComplex c,
                cuFloatComplex d, cuFloatComplex e, cuFloatComplex f, cuFloatComplex* x,
                cuFloatComplex* y, cuFloatComplex* z, cuFloatComplex* w);
void spgpuZxyzw(spgpuHandle_t handle, int n, cuDoubleComplex a, cuDoubleComplex b,
                cuDoubleComplex c, cuDoubleComplex d, cuDoubleComplex e, cuDoubleComplex f,
                cuDoubleComplex* x, cuDoubleComplex* y, cuDoubleComplex* z, cuDoubleComplex* w);

/* y[j - baseIndex] = val, for j from first to last inclusive. */
void spgpuIsetscal(spgpuHandle_t handle, int first, int last, int baseIndex, int val, int* y);
void spgpuSsetscal(spgpuHandle_t handle, int first, int last, int baseIndex, float val, float* y);
void spgpuDsetscal(spgpuHandle_t handle, int first, int last, int baseIndex, double val, double* y);
void spgpuCsetscal(spgpuHandle_t handle, int first, int last, int baseIndex, cuFloatComplex val,
                   cuFloatComplex* y);
void spgpuZsetscal(spgpuHandle_t handle, int first, int last, int baseIndex, cuDoubleComplex val,
                   cuDoubleComplex* y);

/* ---- Through indices: p = xIndices[i] - xBaseIndex, and a negative p is skipped ---- */

/* xValues[i] = y[p] */
void spgpuIgath(spgpuHandle_t handle, int* xValues, int xNnz, const int* xIndices, int xBaseIndex,
                const int* y);
void spgpuSgath(spgpuHandle_t handle, float* xValues, int xNnz, const int* xIndices, int xBaseIndex,
                const float* y);
void spgpuDgath(spgpuHandle_t handle, double* xValues, int xNnz, const int* xIndices,
                int xBaseIndex, const double* y);
void spgpuCgath(spgpuHandle_t handle, cuFloatComplex* xValues, int xNnz, const int* xIndices,
                int xBaseIndex, const cuFloatComplex* y);
void spgpuZgath(spgpuHandle_t handle, cuDoubleComplex* xValues, int xNnz, const int* xIndices,
                int xBaseIndex, const cuDoubleComplex* y);

/* y[p] = beta * y[p] + xValues[i]. Repeated indices are all added if beta = 1; one of them wins if
 * beta = 0, where y is not read; and with any other beta there must be none. */
void spgpuIscat(spgpuHandle_t handle, int* y, int xNnz, const int* xValues, const int* xIndices,
                int xBaseIndex, int beta);
void spgpuSscat(spgpuHandle_t handle, float* y, int xNnz, const float* xValues, const int* xIndices,
                int xBaseIndex, float beta);
void spgpuDscat(spgpuHandle_t handle, double* y, int xNnz, const double* xValues,
                const int* xIndices, int xBaseIndex, double beta);
void spgpuCscat(spgpuHandle_t handle, cuFloatComplex* y, int xNnz, const cuFloatComplex* xValues,
                const int* xIndices, int xBaseIndex, cuFloatComplex beta);
void spgpuZscat(spgpuHandle_t handle, cuDoubleComplex* y, int xNnz, const cuDoubleComplex* xValues,
                const int* xIndices, int xBaseIndex, cuDoubleComplex beta);

/* ---- Reductions: 0 for no elements, NaN on failure. The y of an m form is a host array ---- */

/* The sum of conj(a[i]) * b[i]. */
float spgpuSdot(spgpuHandle_t handle, int n, float* a, float* b);
double spgpuDdot(spgpuHandle_t handle, int n, double* a, double* b);
cuFloatComplex spgpuCdot(spgpuHandle_t handle, int n, cuFloatComplex* a, cuFloatComplex* b);
cuDoubleComplex spgpuZdot(spgpuHandle_t handle, int n, cuDoubleComplex* a, cuDoubleComplex* b);

void spgpuSmdot(spgpuHandle_t handle, float* y, int n, float* a, float* b, int count, int pitch);
void spgpuDmdot(spgpuHandle_t handle, double* y, int n, double* a, double* b, int count, int pitch);
void spgpuCmdot(spgpuHandle_t handle, cuFloatComplex* y, int n, cuFloatComplex* a,
                cuFloatComplex* b, int count, int pitch);
void spgpuZmdot(spgpuHandle_t handle, cuDoubleComplex* y, int n, cuDoubleComplex* a,
                cuDoubleComplex* b, int count, int pitch);

/* The sum of a[i] * b[i]. */
cuFloatComplex spgpuCdotu(spgpuHandle_t handle, int n, cuFloatComplex* a, cuFloatComplex* b);
cuDoubleComplex spgpuZdotu(spgpuHandle_t handle, int n, cuDoubleComplex* a, cuDoubleComplex* b);

/* y[i + j * count] = the dot of a's column i and b's column j. It is what one branch of PSBLAS
 * means by spgpuDmdot, and takes that name where SPGPU_DMDOT_GRAM is defined. */
void spgpuDmdotGram(spgpuHandle_t handle, double* y, int n, double* a, double* b, int count,
                    int pitch);
#ifdef SPGPU_DMDOT_GRAM
#define spgpuDmdot spgpuDmdotGram
#endif

/* The Euclidean norm, right for any norm that the type can hold. */
float spgpuSnrm2(spgpuHandle_t handle, int n, float* x);
double spgpuDnrm2(spgpuHandle_t handle, int n, double* x);
float spgpuCnrm2(spgpuHandle_t handle, int n, cuFloatComplex* x);
double spgpuZnrm2(spgpuHandle_t handle, int n, cuDoubleComplex* x);

void spgpuSmnrm2(spgpuHandle_t handle, float* y, int n, float* x, int count, int pitch);
void spgpuDmnrm2(spgpuHandle_t handle, double* y, int n, double* x, int count, int pitch);
void spgpuCmnrm2(spgpuHandle_t handle, float* y, int n, cuFloatComplex* x, int count, int pitch);
void spgpuZmnrm2(spgpuHandle_t handle, double* y, int n, cuDoubleComplex* x, int count, int pitch);

/* The sum of |x[i]|, with the modulus of a complex number. */
float spgpuSasum(spgpuHandle_t handle, int n, float* x);
double spgpuDasum(spgpuHandle_t handle, int n, double* x);
float spgpuCasum(spgpuHandle_t handle, int n, cuFloatComplex* x);
double spgpuZasum(spgpuHandle_t handle, int n, cuDoubleComplex* x);

void spgpuSmasum(spgpuHandle_t handle, float* y, int n, float* x, int count, int pitch);
void spgpuDmasum(spgpuHandle_t handle, double* y, int n, double* x, int count, int pitch);
void spgpuCmasum(spgpuHandle_t handle, float* y, int n, cuFloatComplex* x, int count, int pitch);
void spgpuZmasum(spgpuHandle_t handle, double* y, int n, cuDoubleComplex* x, int count, int pitch);

/* The greatest |x[i]|; NaN if any is. */
float spgpuSamax(spgpuHandle_t handle, int n, float* x);
double spgpuDamax(spgpuHandle_t handle, int n, double* x);
float spgpuCamax(spgpuHandle_t handle, int n, cuFloatComplex* x);
double spgpuZamax(spgpuHandle_t handle, int n, cuDoubleComplex* x);

void spgpuSmamax(spgpuHandle_t handle, float* y, int n, float* x, int count, int pitch);
void spgpuDmamax(spgpuHandle_t handle, double* y, int n, double* x, int count, int pitch);
void spgpuCmamax(spgpuHandle_t handle, float* y, int n, cuFloatComplex* x, int count, int pitch);
void spgpuZmamax(spgpuHandle_t handle, double* y, int n, cuDoubleComplex* x, int count, int pitch);

#ifdef __cplusplus
}
#endif

#endif
