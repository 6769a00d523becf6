// A forked child has none of its parent's OpenMP threads, and would wait for them for ever.
#pragma once

namespace spgpu {

/// From its first call on, the children of this process run OpenMP's loops on one thread. One that
/// was forked before keeps its threads.
void guardAgainstFork() noexcept;

}  // namespace spgpu
