#include "runtime/fork.hpp"

#include <omp.h>
#include <pthread.h>

namespace spgpu {

void guardAgainstFork() noexcept {
  [[maybe_unused]] static const int once =
      pthread_atfork(nullptr, nullptr, [] { omp_set_num_threads(1); });
}

}  // namespace spgpu
