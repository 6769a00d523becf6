// The numeric half of a direct solver. Factors are in double precision, whatever the matrix's type.
#pragma once

#include <memory>

#include "direct/analysis.hpp"
#include "engine/product_shape.hpp"
#include "kernels/frontal/frontal.hpp"

namespace spgpu::direct {

/// R and Z of a solve. Both are column-major, and may be the same.
struct SolveColumns {
  Type type;  ///< The matrix's, or its work type.
  int count;
  void* r;
  int64_t rPitch;
  void* z;
  int64_t zPitch;
};

struct Inertia {
  int positive = 0;
  int negative = 0;
  int zero = 0;
  bool isExact = true;
};

/// What the pivots say.
struct PivotSummary {
  double logDeterminant = 0;  ///< Of the modulus.
  std::optional<Inertia> inertia{};
  int perturbed = 0;
  int delayed = 0;
  bool isMatched = false;
};

class Factor {
 public:
  virtual ~Factor() = default;

  /// Queues the factorisation of the matrix's present values, in place and without a check.
  virtual void factor(Context& context) = 0;
  /// Queues Z = op(A)⁻¹·R. It changes nothing here.
  virtual void solve(Context& context, Operation operation, const SolveColumns& columns) const = 0;

  [[nodiscard]] virtual Kind kind() const = 0;
  /// From the factor as it is now, on any thread.
  [[nodiscard]] virtual PivotSummary summary() const = 0;
  [[nodiscard]] virtual int64_t bytes() const;

  [[nodiscard]] const std::shared_ptr<Analysis>& analysis() const { return analysis_; }
  /// 2 for LU.
  [[nodiscard]] int sides() const { return sides_; }
  /// On the device, as kernels/frontal/frontal.hpp describes them.
  [[nodiscard]] const Bytes& elements() const { return factor_; }
  /// A bound on the relative error of one solve, as the last check has estimated it.
  [[nodiscard]] double errorOfSolve() const { return errorOfSolve_; }

  /// Frees what only another factorisation would need.
  virtual void keepOnlySolves(Context& context);

 protected:
  /// Makes room for the factor, or refuses with its size.
  Factor(const Queue& queue, std::shared_ptr<Analysis> analysis, Type workType, int sides);

  /// Queues what a factorisation needs first, and returns its job.
  template <class T>
  CholeskyJob<T> startJob(const Queue& queue);

  /// Queues both passes for all columns. complete(job, direction) returns the job that is to run.
  template <class T, class Complete>
  void substitute(Context& context, const SolveColumns& columns, const Complete& complete) const;

  /// The elements of a buffer, by way of a stream of their own.
  template <class T>
  static std::vector<T> readAside(const Buffer<T>& buffer);

  std::shared_ptr<Analysis> analysis_;
  int sides_;
  Bytes factor_;
  Bytes ring_;
  Buffer<double> pivots_;  ///< By the factor's columns.
  Buffer<int> counters_;
  double errorOfSolve_ = INFINITY;
};

template <class T>
CholeskyJob<T> Factor::startJob(const Queue& queue) {
  const FrontsView tree = analysis_->tree();
  fillBytes(queue, counters_.data(), 0, counters_.bytes());
  if (ring_.size() == 0) ring_ = {queue, sides_ * analysis_->sizes().ring * int64_t{sizeof(T)}};
  return {tree,
          analysis_->factorisation(),
          {counters_.data(), tree.count},
          elementsOf<T>(factor_),
          elementsOf<T>(ring_),
          pivots_.data()};
}

template <class T, class Complete>
void Factor::substitute(Context& context, const SolveColumns& columns,
                        const Complete& complete) const {
  const Queue& queue = context.queue();
  const FrontsView tree = analysis_->tree();
  const int64_t width = lesser(columns.count, widestFrontalSolve);
  const int64_t elements = (int64_t{2} * tree.columns + analysis_->sizes().updateRows) * width;
  const int64_t counters = FrontProgress::sizeFor(tree);
  const int64_t counterBytes = 2 * counters * int64_t{sizeof(int)};
  const Scratch::Lease lease(context.scratch(), queue,
                             elements * int64_t{sizeof(T)} + counterBytes);
  T* y = static_cast<T*>(lease.data());
  int* progress = reinterpret_cast<int*>(y + elements);
  const auto pass = [&](int first, Direction direction) {
    const bool isForward = direction == Direction::forward;
    const int64_t pitch = isForward ? columns.rPitch : columns.zPitch;
    const OuterColumns<T> outer{static_cast<char*>(isForward ? columns.r : columns.z) +
                                    first * pitch * sizeOf(columns.type),
                                pitch, singleOf(columns.type) == columns.type, false};
    const auto job =
        complete(SubstitutionJob<T>{tree,
                                    isForward ? analysis_->forward() : analysis_->backward(),
                                    {progress + (isForward ? 0 : counters), tree.count},
                                    elementsOf<T>(factor_),
                                    nullptr,
                                    outer,
                                    lesser(columns.count - first, widestFrontalSolve),
                                    y,
                                    y + tree.columns * width,
                                    y + 2 * width * tree.columns},
                 direction);
    queue.onHost() ? host::substitute(job, direction) : cuda::substitute(context, job, direction);
  };
  for (int first = 0; first < columns.count; first += widestFrontalSolve) {
    fillBytes(queue, progress, 0, counterBytes);
    if (!queue.onHost()) fillBytes(queue, y, 0xff, elements * int64_t{sizeof(T)});
    pass(first, Direction::forward);
    pass(first, Direction::backward);
  }
}

template <class T>
std::vector<T> Factor::readAside(const Buffer<T>& buffer) {
  const int device = buffer.device();
  const DeviceScope scope(device);
  scope.check();
  const Owned<cudaStream_t> stream = device == hostDevice ? nullptr : createSideStream(device);
  return toHost(Queue{device, stream.get()}, buffer.data(), buffer.size());
}

}  // namespace spgpu::direct
