// What a CUDA kernel's launcher needs to know of its context.
#pragma once

#include "runtime/context.hpp"

namespace spgpu {

/// Preparing a call goes through the motions with `load`, which only loads the kernels.
enum class Mode { run, load };

namespace cuda {

struct Launcher {
  explicit Launcher(const Context& context, Mode mode = Mode::run)
      : queue(context.queue()),
        mode(mode),
        overlaps(context.properties().overlapsLaunches),
        multiprocessors(context.properties().multiProcessorCount),
        cacheBytes(context.properties().cacheBytes) {}

  Queue queue;
  Mode mode;
  bool overlaps;  ///< Whether a kernel may start while the one before it ends.
  int multiprocessors;
  int64_t cacheBytes;
};

}  // namespace cuda
}  // namespace spgpu
