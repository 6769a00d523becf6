#include <cfloat>

#include "algebra/rows.cuh"
#include "direct/trial.hpp"
#include "runtime/hash.hpp"

namespace spgpu::direct {
namespace {

struct TrialPolicy {
  static constexpr int mostSteps = 4;
  /// A random vector has a share of 1/√n in the worst mode. With that, one step is proof enough.
  static constexpr double contractionAtOnce = 1e-4;
};

/// Of one iterate e, in the maximum norm.
struct Norms {
  Largest error;
  Largest image;  ///< A·e
  Largest terms;  ///< |A|·|e|
  int64_t place;  ///< The leading bits of `error`, and then its row.
};

struct Spread {
  SPGPU_INLINE void note(double scale) {
    largest.raise(scale);
    largestReciprocal.raise(1 / scale);
  }
  [[nodiscard]] double ratio() const { return largest.value() * largestReciprocal.value(); }

  Largest largest;
  Largest largestReciprocal;
};

struct Measures {
  Norms steps[TrialPolicy::mostSteps + 1];
  /// M⁻¹·e for the first e. Unlike rounding errors, that cannot vanish by luck.
  Largest inverse;
  Spread rowScales;
  Spread columnScales;
};

template <class T>
struct StartError {
  T* error;
  T* probe;
  const double* rowScales;
  const double* columnScales;
  Measures* measures;

  SPGPU_INLINE void operator()(int64_t row) const {
    const double random = randomFor(row) / 2;
    error[row] = probe[row] = fromParts<T>(random + (random < 0 ? -0.5 : 0.5), 0.0);
    measures->rowScales.note(rowScales[row]);
    measures->columnScales.note(columnScales[row]);
  }
};

template <class T>
struct MultiplyError {
  TypedCsr<T> a;
  const T* error;
  T* image;
  Norms* norms;

  SPGPU_INLINE void operator()(const Row& row) const {
    T sum{};
    double terms = 0;
    row.each([&](int64_t entry) {
      sum = multiplyAdd(a.values[entry], error[a.columns[entry]], sum);
      terms += sizeOfValue(a.values[entry]) * sizeOfValue(error[a.columns[entry]]);
    });
    sum = row.sum(sum);
    terms = row.sum(terms);
    if (!row.leads()) return;
    image[row.index] = sum;
    const double size = sizeOfValue(error[row.index]);
    norms->error.raise(size);
    norms->image.raise(sizeOfValue(sum));
    norms->terms.raise(terms);
    raiseShared(&norms->place, Largest::bitsFor(size) >> 32 << 32 | row.index);
  }
};

template <class T>
struct CorrectError {
  T* error;
  const T* correction;
  const T* probe;
  Measures* measures;

  SPGPU_INLINE void operator()(int64_t row) const {
    error[row] = error[row] + -correction[row];
    measures->inverse.raise(sizeOfValue(probe[row]));
  }
};

double sizeOfProduct(const Norms& norms) {
  return greater(norms.terms.value(), norms.error.value());
}

double quotient(double top, double bottom) {
  return top == 0 ? 0 : top / bottom;
}

Trial judge(const Measures& measures, int steps, int rows) {
  const Norms& first = measures.steps[1];
  const Norms& last = measures.steps[steps];
  const double byRounding = DBL_EPSILON * greater(measures.inverse.value(), 1.0);
  const double bound = std::sqrt(rows) * greater(first.error.value(), byRounding);
  // The error starts near 1, and may grow before it falls. Where rounding errors decide, each
  // step's gain is a random number.
  double contraction = steps == 1 ? bound : greater(last.error.value(), byRounding);
  for (int step = 2; step <= steps; ++step) {
    const double gain =
        quotient(measures.steps[step].error.value(), measures.steps[step - 1].error.value());
    if (!(gain <= contraction)) contraction = gain;
  }
  return {quotient(first.image.value(),
                   greater(sizeOfProduct(measures.steps[0]), sizeOfProduct(first))),
          bound * greater(measures.rowScales.ratio(), measures.columnScales.ratio()), contraction,
          last.error.value() == 0 ? 1 : last.image.value() / sizeOfProduct(last),
          static_cast<int>(last.place & INT32_MAX)};
}

}  // namespace

Trial tryFactor(Context& context, const ScaledMatrix& a,
                const std::function<void(void* x, int count)>& solve) {
  const Queue& queue = context.queue();
  const int rows = a.pattern().rows;
  const Scratch::Lease lease(context.scratch(), queue,
                             int64_t{3} * rows * sizeOf(a.type()) + sizeof(Measures));
  return withWorkType(a.type(), [&](auto zero) {
    using T = decltype(zero);
    T* error = static_cast<T*>(lease.data());
    T* image = error + rows;
    T* probe = image + rows;
    auto* measures = reinterpret_cast<Measures*>(probe + rows);
    const auto multiply = [&](int step) {
      forEachRow(queue, a.pattern(),
                 MultiplyError<T>{a.entries().as<T>(), error, image, measures->steps + step});
    };
    fillBytes(queue, measures, 0, sizeof(Measures));
    forEach(queue, rows,
            StartError<T>{error, probe, a.rowScales().data(), a.columnScales().data(), measures});
    multiply(0);
    for (int step = 1;; ++step) {
      solve(image, step == 1 ? 2 : 1);
      forEach(queue, rows, CorrectError<T>{error, image, probe, measures});
      multiply(step);
      const Trial trial = judge(fetch(queue, measures), step, rows);
      if (!(trial.contraction > TrialPolicy::contractionAtOnce) || step == TrialPolicy::mostSteps)
        return trial;
    }
  });
}

}  // namespace spgpu::direct
