// The few calls of CUDA's driver that its runtime has no match for. None starts CUDA or makes a
// context by the way. They are looked up at run time, so that the library loads without a driver.
#pragma once

#include <cuda.h>

namespace spgpu {

/// All are null where no driver is installed.
struct CudaDriver {
  decltype(&cuPointerGetAttributes) getPointerAttributes;
  decltype(&cuDevicePrimaryCtxRetain) retainPrimaryContext;
  decltype(&cuDevicePrimaryCtxRelease) releasePrimaryContext;
  decltype(&cuCtxPushCurrent) pushContext;
  decltype(&cuCtxPopCurrent) popContext;
  decltype(&cuThreadExchangeStreamCaptureMode) exchangeCaptureMode;
  decltype(&cuStreamDestroy) destroyStream;
  decltype(&cuDeviceTotalMem) totalMemory;
};

const CudaDriver& cudaDriver();

}  // namespace spgpu
