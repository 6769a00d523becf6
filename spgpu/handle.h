/* The handle with its streams and memory, and the status and type codes. */
#ifndef SPGPU_HANDLE_H
#define SPGPU_HANDLE_H

#include <cuComplex.h>
#include <driver_types.h>
#include <stddef.h>
#include <stdint.h>

typedef int spgpuStatus_t;
#define SPGPU_SUCCESS 0
#define SPGPU_UNSUPPORTED 1
#define SPGPU_UNSPECIFIED 2
#define SPGPU_OUTOFMEMORY 3
#define SPGPU_INVALID_ARGUMENT 4
#define SPGPU_IO_ERROR 5 /* A file cannot be read, or is malformed. */
#define SPGPU_CUDA_ERROR 6
#define SPGPU_NOT_PREPARED 7  /* The call would have to allocate during a stream capture. */
#define SPGPU_NOT_CONVERGED 8 /* A solve stopped short of its tolerance. */
#define SPGPU_BREAKDOWN 9     /* A solve's method cannot go on with this system. */

/* For spgpuCreate, in place of a GPU's number. */
#define SPGPU_DEVICE_HOST (-1)
#define SPGPU_DEVICE_AUTO (-2) /* The current GPU, or the host if there is none to use. */

typedef int spgpuType_t;
#define SPGPU_TYPE_INT 0
#define SPGPU_TYPE_FLOAT 1
#define SPGPU_TYPE_DOUBLE 2
#define SPGPU_TYPE_COMPLEX_FLOAT 3
#define SPGPU_TYPE_COMPLEX_DOUBLE 4

/* Callers may read these fields. Only spgpuCreate makes one, as private state follows them. On a
 * host handle the streams are 0, device is -1 and multiProcessorCount is the number of threads. */
typedef struct spgpuHandleStruct {
  cudaStream_t currentStream;
  cudaStream_t defaultStream;
  int device;
  int warpSize;
  int maxThreadsPerBlock;
  int maxGridSizeX;
  int maxGridSizeY;
  int maxGridSizeZ;
  int multiProcessorCount;
  int capabilityMajor;
  int capabilityMinor;
} SpgpuHandleStruct;

/* One thread at a time may use a handle. */
typedef const SpgpuHandleStruct* spgpuHandle_t;

#ifdef __cplusplus
extern "C" {
#endif

/* Makes a handle with a new blocking stream, and leaves the thread's CUDA context as it was.
 * device is a GPU's number, SPGPU_DEVICE_AUTO or SPGPU_DEVICE_HOST. A GPU that cannot be used
 * gives SPGPU_UNSPECIFIED. On any failure *pHandle is NULL. */
spgpuStatus_t spgpuCreate(spgpuHandle_t* pHandle, int device);

/* Releases the handle, its default stream and its scratch. NULL is ignored. Like every call that
 * destroys or frees, it leaves the captures of other streams valid. */
void spgpuDestroy(spgpuHandle_t pHandle);

/* Makes a blocking stream on the handle's device, without making it current. A host handle
 * gives 0. */
void spgpuStreamCreate(spgpuHandle_t pHandle, cudaStream_t* stream);

/* 0 is ignored. */
void spgpuStreamDestroy(cudaStream_t stream);

/* Later calls are queued on this stream; 0 selects the handle's default stream. It does not wait.
 * A host handle ignores it.
 *
 * The default stream is ordered with CUDA's legacy stream 0. In a program that is built with
 * --default-stream per-thread, 0 means another stream, which it is not ordered with: pass
 * cudaStreamPerThread here. */
void spgpuSetStream(spgpuHandle_t pHandle, cudaStream_t stream);

/* The current stream; 0 for a NULL handle. */
cudaStream_t spgpuGetStream(spgpuHandle_t pHandle);

/* The bytes of one value; 0 for an unknown code. */
size_t spgpuSizeOf(spgpuType_t typeCode);

/* The first failure of a call without a status since this was last asked. NULL asks for this
 * thread's calls without a handle, such as the converters. */
spgpuStatus_t spgpuGetLastStatus(spgpuHandle_t handle);

/* This thread's last failure: the call, the argument or line, and the cause. Empty before the
 * first; valid until the next. */
const char* spgpuErrorMessage(void);

/* ---- Versions and statuses ---- */

/* Of the library that is running, as "1.1.0". */
const char* spgpuVersionString(void);

/* A few words for a status. */
const char* spgpuStatusString(spgpuStatus_t status);

/* Makes "call: cause" this thread's spgpuErrorMessage, and returns status. It is for libraries that
 * are built on this one. NULL stands for an empty string. */
spgpuStatus_t spgpuReportFailure(spgpuStatus_t status, const char* call, const char* cause);

/* ---- The device and its memory ---- */

/* What the handle runs on, and why; for instance why SPGPU_DEVICE_AUTO fell back to the host.
 * Either output may be NULL. The strings live as long as the handle. */
spgpuStatus_t spgpuGetDeviceName(spgpuHandle_t handle, const char** name, const char** reason);

/* Uninitialised memory on the handle's device. No bytes give NULL. */
spgpuStatus_t spgpuMalloc(spgpuHandle_t handle, void** pointer, int64_t bytes);

/* Releases what spgpuMalloc gave for the same device. NULL is ignored. */
spgpuStatus_t spgpuFree(spgpuHandle_t handle, void* pointer);

/* Copies in any direction, after the stream's earlier work. It has finished on return. */
spgpuStatus_t spgpuMemcpy(spgpuHandle_t handle, void* destination, const void* source,
                          int64_t bytes);

/* Waits for the current stream. */
spgpuStatus_t spgpuSynchronize(spgpuHandle_t handle);

#ifdef __cplusplus
}
#endif

#endif
