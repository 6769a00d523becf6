/* A C99 program that knows only the flat headers, and uses the shared library as PSBLAS does: with
 * its own CUDA runtime and the legacy stream, mapped host memory, and a reset in place of
 * spgpuDestroy. Its argument is "host" or "gpu". */
#define SPGPU_DMDOT_GRAM
#include <complex.h>
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#include "coo_conv.h"
#include "core.h"
#include "dia_conv.h"
#include "ell_conv.h"
#include "hdia_conv.h"
#include "hell_conv.h"

#if defined(ELL_PITCH_ALIGN_S) || defined(ELL_PITCH_ALIGN_D) || defined(INS_ADD) ||     \
    defined(INS_OVERWRITE) || defined(CONCAT) || defined(PRE_CONCAT) || defined(MIN) || \
    defined(THREAD_BLOCK) || defined(VALUE_TYPE) || defined(TYPE_SYMBOL)
#error "the headers take a name that PSBLAS defines"
#endif
#if ELL_PITCH_ALIGN_BYTE != 128 || HELL_PITCH_ALIGN_BYTE != 128 || DIA_PITCH_ALIGN_BYTE != 128
#error "a pitch alignment differs from spGPU's"
#endif

enum { rows = 5, entries = 8, hack = 32, slots = 3 * hack, longLength = 1 << 22, skipped = 77 };

static int onGpu;

static void expect(int holds, const char* what, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: not so: %s\n%s\n", line, what, spgpuErrorMessage());
  exit(EXIT_FAILURE);
}
#define EXPECT(condition) expect(condition, #condition, __LINE__)

static void* onDevice(void* data, size_t bytes) {
  void* copy = NULL;
  if (!onGpu) return data;
  EXPECT(cudaMalloc(&copy, bytes) == cudaSuccess);
  EXPECT(cudaMemcpy(copy, data, bytes, cudaMemcpyHostToDevice) == cudaSuccess);
  return copy;
}
#define ON_DEVICE(array) onDevice(array, sizeof(array))

static void multiplyAndGather(spgpuHandle_t handle) {
  const int cooRows[entries] = {1, 1, 2, 3, 3, 3, 5, 5};
  const int cooCols[entries] = {1, 4, 2, 1, 3, 4, 3, 5};
  const double cooValues[entries] = {1, 2, 3, 4, 5, 6, 7, 8};
  double ell[slots] = {0}, hell[slots], vectors[2 * rows] = {1, 2, 3, 4, 5, 1, 1, 1, 1, 1}, gram[4];
  int ellIndices[slots] = {0}, hellIndices[slots] = {0}, lengths[rows], hackOffsets[1], width = 0;
  int wanted[2] = {5, 3};
  static double halo[4];
  double* mappedHalo = halo;
  double* x = ON_DEVICE(vectors);
  double* y = x + rows;

  computeEllRowLenghts(lengths, &width, rows, entries, cooRows, 1);
  cooToEll(ell, ellIndices, hack, hack, width, 1, rows, entries, cooRows, cooCols, cooValues, 1,
           SPGPU_TYPE_DOUBLE);
  ellToHell(hell, hellIndices, hackOffsets, hack, ell, ellIndices, hack, hack, lengths, rows,
            SPGPU_TYPE_DOUBLE);
  spgpuDellspmv(handle, y, y, 2, ON_DEVICE(ell), ON_DEVICE(ellIndices), hack, hack, NULL, NULL, 2,
                width, rows, x, 0, 1);
  spgpuDhellspmv(handle, y, y, -1, ON_DEVICE(hell), ON_DEVICE(hellIndices), hack,
                 ON_DEVICE(hackOffsets), ON_DEVICE(lengths), NULL, 2, rows, x, 1, 1);
  spgpuDmdot(handle, gram, rows, x, x, 2, rows); /* y is 9 6 43 0 61. */
  EXPECT(gram[0] == 55 && gram[1] == 455 && gram[2] == 455 && gram[3] == 5687);

  memset(halo, 0, sizeof halo);
  if (onGpu) {
    EXPECT(cudaHostRegister(halo, sizeof halo, cudaHostRegisterMapped) == cudaSuccess);
    EXPECT(cudaHostGetDevicePointer((void**)&mappedHalo, halo, 0) == cudaSuccess);
  }
  spgpuDgath(handle, mappedHalo + 1, 2, ON_DEVICE(wanted), 1, y);
  spgpuDscat(handle, x, 2, mappedHalo + 1, ON_DEVICE(wanted), 1, 1);
  EXPECT(!onGpu || cudaDeviceSynchronize() == cudaSuccess);
  EXPECT(halo[0] == 0 && halo[1] == 61 && halo[2] == 43 && halo[3] == 0);
  EXPECT(spgpuDasum(handle, rows, x) == 15 + 61 + 43);
  EXPECT(!onGpu || cudaHostUnregister(halo) == cudaSuccess);
}

/* No events and no waits: only the default stream's being a blocking one keeps these in order. */
static void interleaveWithTheLegacyStream(spgpuHandle_t handle) {
  float* vector = NULL;
  int round;
  EXPECT(cudaMalloc((void**)&vector, longLength * sizeof(float)) == cudaSuccess);
  for (round = 0; round < 20; ++round) {
    spgpuSsetscal(handle, 1, longLength, 1, 1, vector);
    EXPECT(cudaMemsetAsync(vector + round, 0, (longLength - round) * sizeof(float), 0) ==
           cudaSuccess);
    spgpuSscal(handle, vector, longLength, 2, vector);
    EXPECT(spgpuSasum(handle, longLength, vector) == 2.0F * round);
  }
  spgpuSscal(handle, vector, 0, 2, vector);
  EXPECT(cudaGetLastError() == cudaSuccess);
}

int main(int count, char** words) {
  const char* required = getenv("SPGPU_REQUIRE_GPU");
  int devices = 0, life;
  onGpu = count > 1 && strcmp(words[1], "gpu") == 0;
  if (onGpu && (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)) {
    puts("there is no GPU");
    return required != NULL && strcmp(required, "1") == 0 ? EXIT_FAILURE : skipped;
  }
  for (life = 0; life < 2; ++life) {
    spgpuHandle_t handle = NULL;
    EXPECT(spgpuCreate(&handle, onGpu ? 0 : SPGPU_DEVICE_HOST) == SPGPU_SUCCESS);
    EXPECT(handle->currentStream == spgpuGetStream(handle) && handle->maxGridSizeX > 0);
    multiplyAndGather(handle);
    if (onGpu) interleaveWithTheLegacyStream(handle);
    EXPECT(spgpuGetLastStatus(handle) == SPGPU_SUCCESS);
    if (onGpu) {
      EXPECT(cudaDeviceReset() == cudaSuccess);
    } else {
      spgpuDestroy(handle);
    }
  }
  EXPECT(spgpuGetStream(NULL) == 0);
  spgpuDestroy(NULL);
  return EXIT_SUCCESS;
}
