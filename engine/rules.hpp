// Which layout `auto` picks. It is a pure function of statistics and of a device's properties, so
// that the rules for a GPU can be tested without one.
#pragma once

#include "engine/options.hpp"
#include "formats/statistics.hpp"

namespace spgpu {

/// What the rules know of a device.
struct Hardware {
  bool isHost = true;
  int cacheBytes = 0;  ///< Of a GPU's L2.
  int sharedBytesPerBlock = 0;

  static Hardware of(int device);
};

/// Some statistics cost as much as building a layout, so the rules ask only for those they need.
class Statistics {
 public:
  Statistics(const Shape& shape, const Locality& locality) : shape(shape), locality(locality) {}
  virtual ~Statistics() = default;

  /// Those that DIA would have, fill included.
  virtual int64_t slotsOnDiagonals() = 0;
  /// The share of the entries in the columns that a table of so many places would hold.
  virtual double popularShare(int places) = 0;
  /// Asked once at most. With ranks, later answers are about the ranked columns.
  virtual MixedCensus census(bool withRanks) = 0;

  // These depend on the values. They say no where the options forbid the use of the answer.

  virtual Repetition repetition() = 0;
  virtual bool hasDistinctRowsUpTo(int most) = 0;
  virtual bool isMirrored() = 0;

  Shape shape;
  Locality locality;
};

struct Decision {
  Format format;
  const char* reason = nullptr;  ///< Only for CSR. The other layouts describe themselves.
  int tablePlaces = 0;           ///< Of popular columns; 0 for no table.
};

/// `vectorBytes` is the size of one element of x.
Decision decideLayout(Statistics& statistics, const Hardware& hardware, int vectorBytes);

}  // namespace spgpu
