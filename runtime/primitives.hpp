// Scan and sort, compiled once for each back end.
#pragma once

#include "runtime/buffer.hpp"
#include "runtime/readback.hpp"

namespace spgpu {

/// Turns sizes[0..count) into offsets[0..count] in place, and returns the total. A GPU scans in
/// pieces, since before CUDA 12.8 CUB counts them in an int.
int64_t sizesToOffsets(const Queue& queue, int64_t* sizes, int64_t count,
                       int longestPiece = 1 << 30);

/// Sorts keys below 2^bits stably, and returns where each one was before. It saves passes to know
/// that the keys already ascend by their lowest `sortedBits`.
Buffer<int64_t> sortKeys(const Queue& queue, Buffer<uint64_t>& keys, int bits, int sortedBits = 0);

/// Whether this build has code that the current GPU can run, and what that was written for: 90
/// stands for sm_90.
cudaError_t probeDeviceCode(int& architecture);

Readback::Kernel readbackKernel();

namespace host {
void scan(int64_t* values, int64_t count);
void sort(Buffer<uint64_t>& keys, Buffer<int64_t>& origins, int firstBit, int endBit);
}  // namespace host

}  // namespace spgpu
