// The scratch of the caller's streams. CUDA gives a new stream the value of a destroyed one, which
// may still be running, so streams are told apart by their ids.
#pragma once

#include <map>
#include <thread>

#include "runtime/scratch.hpp"

namespace spgpu {

class StreamScratch {
 public:
  Scratch& of(const Queue& queue);

 private:
  struct Entry {
    Scratch scratch;
    /// A stream under capture cannot be asked for its id, so this may be unknown.
    std::optional<unsigned long long> streamId;
    bool isInGraph = false;
  };

  /// Leaves the entry as new.
  void retire(Entry& entry);

  std::map<std::pair<cudaStream_t, std::thread::id>, Entry> entries_;
  // Of streams that are gone.
  std::vector<Scratch> inGraphs_;  ///< A graph may be replayed at any time.
  std::vector<Scratch> draining_;  ///< Only the stream's last work may still need it.
  int64_t drainingBytes_ = 0;
};

}  // namespace spgpu
