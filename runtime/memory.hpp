// Raw memory on the host or a GPU.
#pragma once

#include <string_view>

#include "runtime/portable.hpp"
#include "runtime/queue.hpp"

namespace spgpu {

/// Uninitialised memory on the queue's device, which must be current; null for no bytes.
void* allocate(const Queue& queue, int64_t bytes);
void release(int device, void* pointer) noexcept;

/// Refuses, with the size, what `device` has no room for. `what` reads as in "<what> needs 3 GB".
void requireRoom(int device, double bytes, std::string_view what);

/// The most shared memory that one block can have on a GPU.
int sharedBytesPerBlock(int device);

/// The size of a GPU's L2 cache.
int cacheBytesOf(int device);

/// All of a device's memory.
int64_t memoryBytesOf(int device);

/// Copies between any two places, after the queue's earlier work, and waits for the copy.
void copyBytes(const Queue& queue, void* destination, const void* source, int64_t bytes);

/// Queues a copy between two of the library's own arrays on the queue's device.
void queueCopy(const Queue& queue, void* destination, const void* source, int64_t bytes);

/// Queues the setting of every byte.
void fillBytes(const Queue& queue, void* destination, int byte, int64_t bytes);

struct Residence {
  enum class Kind { pageable, shared, device };  // Shared: pinned or managed, which all can reach.
  Kind kind = Kind::pageable;
  int device = hostDevice;
};

/// Never starts CUDA in a process that has not started it.
Residence residenceOf(const void* pointer);

/// The same, but it also knows what cudaMallocAsync has promised to a graph under capture.
Residence residenceOf(const Queue& queue, const void* pointer);

/// Whether the queue's device reads the memory at full speed, so that staging a copy would gain
/// nothing.
bool isLocal(const Queue& queue, const void* pointer);

/// False only where work on the queue would certainly fault on the pointer.
bool reaches(const Queue& queue, bool reachesPageableMemory, const void* pointer);

/// Bytes that this thread has allocated less those it has released, and the most that has been
/// since `peak` was last set. The benchmark reports the memory of a creation from it.
struct MemoryTally {
  int64_t current = 0;
  int64_t peak = 0;
};
MemoryTally& memoryTally();

}  // namespace spgpu
