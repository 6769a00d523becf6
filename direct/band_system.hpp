// The work of a team on the systems of a batch, for both back ends.
#pragma once

#include <cfloat>

#include "direct/band_batch.hpp"
#include "runtime/hash.hpp"

namespace spgpu::direct {

template <class T>
struct BandJob {
  [[nodiscard]] SPGPU_INLINE int64_t elementsOfTeam() const {
    return shape.size() + a.entries + int64_t{5} * a.rows;
  }

  PatternView a;
  BandShape shape;
  const int* positions;
  EntryReader values;
  int64_t valueBytes;  ///< From one system to the next.
  OuterColumns<T> b;
  OuterColumns<T> x;
  int count;
  int teams;
  T* workspaces;
  BandResult* results;

  SPGPU_INLINE void operator()(const Team& team, int64_t index) const;
};

/// Its vectors are in the band's order.
template <class T>
class BandSystem {
 public:
  SPGPU_INLINE BandSystem(const BandJob<T>& job, const Team& team, T* workspace, int system)
      : job_(job),
        a_(job.a),
        team_(team),
        system_(system),
        band_(workspace),
        values_(band_ + job.shape.size()),
        x_(values_ + a_.entries),
        r_(x_ + a_.rows),
        d_(r_ + a_.rows),
        scales_(reinterpret_cast<double*>(d_ + a_.rows)),
        lu_(team, job.shape, band_, reinterpret_cast<int*>(d_ + 2 * a_.rows)) {}

  SPGPU_INLINE BandResult run() {
    const bool isFiniteMatrix = assemble();
    const double rightSide = findResidual(0);
    BandResult result{isFiniteMatrix ? rightSide : NAN, NAN, INFINITY};
    const bool isFactored = std::isfinite(result.rightSide) && lu_.factor();
    for (int step = 0; isFactored && step < mostSteps && result.errorEstimate > accurate; ++step) {
      if (step > 0) findResidual(step);
      const double change = correct();
      // Where rounding errors decide, a correction may be small by luck.
      if (step < 2 || change <= accurate || !(change <= result.errorEstimate))
        result.errorEstimate = change;
    }
    eachRow([&](int row, int position) {
      job_.x.write(row, system_, x_[position]);
      x_[position] = job_.x.read(row, system_);  // As it has been rounded.
    });
    result.residual = findResidual(0);
    return result;
  }

 private:
  static constexpr int mostSteps = 3;
  static constexpr double accurate = 1e-8;  ///< After such a correction, another would do nothing.

  template <class Visit>
  SPGPU_INLINE void eachRow(const Visit& visit) const {
    team_.each(0, a_.rows, [&](int row) { visit(row, job_.positions[row]); });
    team_.synchronise();
  }

  /// With rows of equal size, for the sake of pivoting. Says whether all values are finite.
  SPGPU_INLINE bool assemble() const {
    const EntryReader reader = job_.values.after(system_ * job_.valueBytes);
    int notFinite = 0;
    team_.each(int64_t{0}, a_.entries, [&](int64_t entry) {
      values_[entry] = convert<T>(reader[entry]);
      if (!isFinite(values_[entry])) notFinite = 1;
    });
    team_.each(int64_t{0}, job_.shape.size(), [&](int64_t place) { band_[place] = T{}; });
    team_.synchronise();
    eachRow([&](int row, int position) {
      double largest = DBL_MIN;
      for (int64_t entry = a_.offsets[row]; entry < a_.offsets[row + 1]; ++entry)
        largest = greater(largest, sizeOfValue(values_[entry]));
      const double scale = scales_[position] = ldexp(1.0, -ilogb(largest));
      for (int64_t entry = a_.offsets[row]; entry < a_.offsets[row + 1]; ++entry)
        lu_.column(job_.positions[a_.columns[entry]])[position] = scaled(values_[entry], scale);
      x_[position] = T{};
    });
    return team_.greatest(notFinite) == 0;
  }

  /// It does not overflow. NaN if an element is.
  [[nodiscard]] SPGPU_INLINE double normOf(const T* vector) const {
    double largest = DBL_MIN;
    team_.each(0, a_.rows, [&](int row) { largest = greater(largest, sizeOfValue(vector[row])); });
    largest = team_.greatest(largest);
    double squares = 0;
    team_.each(0, a_.rows,
               [&](int row) { squares = addSquare(scaled(vector[row], 1 / largest), squares); });
    return largest * std::sqrt(team_.sum(squares));
  }

  /// r = b - A·x, and returns its norm. Its rounding errors can vanish by luck, which would hide a
  /// singular matrix. So a seed above 0 adds random errors of their size.
  SPGPU_INLINE double findResidual(int64_t seed) const {
    eachRow([&](int row, int position) {
      T sum{};
      double largest = 0;
      for (int64_t entry = a_.offsets[row]; entry < a_.offsets[row + 1]; ++entry) {
        const T unknown = x_[job_.positions[a_.columns[entry]]];
        sum = multiplyAdd(values_[entry], unknown, sum);
        largest = greater(largest, sizeOfValue(values_[entry]) * sizeOfValue(unknown));
      }
      const double error = seed > 0 ? DBL_EPSILON * largest * randomFor(seed << 32 | row) : 0;
      r_[position] = (job_.b.read(row, system_) + -sum) + fromParts<T>(error, 0.0);
    });
    const double norm = normOf(r_);
    team_.synchronise();
    return norm;
  }

  /// Returns the relative change of x.
  SPGPU_INLINE double correct() const {
    eachRow([&](int row, int /*position*/) { r_[row] = scaled(r_[row], scales_[row]); });
    lu_.solve(r_, d_);
    eachRow([&](int row, int /*position*/) { x_[row] = x_[row] + d_[row]; });
    const double change = normOf(d_);
    const double size = normOf(x_);
    team_.synchronise();
    return change == 0 ? 0 : change / size;
  }

  const BandJob<T>& job_;
  const PatternView& a_;
  Team team_;
  int system_;
  T* band_;
  T* values_;
  T* x_;
  T* r_;
  T* d_;
  double* scales_;
  BandLu<T> lu_;
};

template <class T>
SPGPU_INLINE void BandJob<T>::operator()(const Team& team, int64_t index) const {
  for (int64_t system = index; system < count; system += teams) {
    const BandResult result =
        BandSystem<T>(*this, team, workspaces + index * elementsOfTeam(), static_cast<int>(system))
            .run();
    if (team.leads()) results[system] = result;
  }
}

template <class T>
void runOnHost(const BandJob<T>& job);

}  // namespace spgpu::direct
