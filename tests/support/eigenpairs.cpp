#include "tests/support/eigenpairs.hpp"

#include <numeric>

namespace spgpu::test {
namespace {

Number dotOf(const Numbers& left, const Numbers& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), Number(), std::plus<>(),
                            [](Number one, Number other) { return std::conj(one) * other; });
}

double lengthOf(const Numbers& x) {
  return std::sqrt(dotOf(x, x).real());
}

/// ‖|A|·|x|‖, by which rounding is judged.
double sizeOfTerms(const Triplets& a, const Numbers& x) {
  Numbers terms(x.size());
  for (int64_t entry = 0; entry < a.size(); ++entry)
    terms[a.rowIndices[entry]] += std::abs(a.values[entry] * x[a.colIndices[entry]]);
  return lengthOf(terms);
}

}  // namespace

Eigenpairs findPairs(const client::Handle& handle, spgpuEigensolver_t solver, Type type, int rows,
                     int count, const std::vector<Numbers>& starts) {
  const auto given = tabulate(size_t{1} * rows * count, [&](size_t place) {
    return place % count < starts.size() ? starts[place % count][place / count] : NAN;
  });
  const Columns x(handle.queue(), type, count, {1, 3}, given);
  Eigenpairs pairs;
  client::withCalls(type, [&](auto calls) {
    std::vector<typename decltype(calls)::Real> values(count);
    pairs.status = calls.eigen(handle, solver, count, values.data(), x, x.pitch(),
                               static_cast<int64_t>(starts.size()));
    pairs.values.assign(values.begin(), values.end());
  });
  if (pairs.status != SPGPU_SUCCESS && pairs.status != SPGPU_NOT_CONVERGED) return pairs;
  static_cast<client::SolveSummary&>(pairs) = client::summarize(solver, count);
  pairs.bits = x.elements();
  const Numbers all = decode(type, pairs.bits);
  for (int pair = 0; pair < count; ++pair)
    pairs.vectors.push_back(tabulate(rows, [&](size_t row) { return all[row * count + pair]; }));
  return pairs;
}

Pencil::Pencil(const client::Handle& handle, Type type, const Triplets& a,
               const std::optional<Triplets>& b)
    : a(handle, a, type), handle_(handle), type_(type) {
  if (b) this->b.emplace(handle, *b, type);
}

client::OwnedEigensolver Pencil::solver(const std::string& options) const {
  return client::createEigensolver(handle_, a.matrix(), b ? b->matrix() : nullptr, options);
}

testing::AssertionResult Pencil::has(const Eigenpairs& pairs,
                                     const std::vector<double>& values) const {
  if (pairs.status != SPGPU_SUCCESS) return succeeds(pairs.status);
  const double epsilon = epsilonOfType(type_);
  const double tolerance = singleOf(type_) == type_ ? 1e-4 : 1e-6;
  const size_t count = pairs.values.size();
  const double beyond =
      std::max(std::abs(values.front()),
               std::abs(values.at(std::min(values.size() - 1, count + count / 4 + 3))));
  for (size_t pair = 0; pair < count; ++pair) {
    const double value = pairs.values[pair];
    const Numbers& x = pairs.vectors[pair];
    const Numbers ax = a.times(x);
    const Numbers bx = timesB(x);
    const double residual =
        lengthOf(tabulate(x.size(), [&](size_t row) { return ax[row] - value * bx[row]; }));
    const double terms = sizeOfTerms(a.triplets(), x) + beyond * lengthOf(bx) +
                         (b ? std::abs(value) * sizeOfTerms(b->triplets(), x) : 0);
    const double allowed = tolerance * std::abs(value) + 40 * epsilon * terms / lengthOf(bx);
    if (!(residual <= allowed * lengthOf(bx) && std::abs(value - values[pair]) <= allowed)) {
      return testing::AssertionFailure()
             << "pair " << pair << " has the value " << value << " for " << values[pair]
             << ", and the residual " << residual / lengthOf(bx) << " for " << allowed;
    }
    for (size_t other = 0; other <= pair; ++other) {
      const Number product = dotOf(pairs.vectors[other], bx);
      if (!(std::abs(product - (other == pair ? 1.0 : 0.0)) <= 500 * epsilon))
        return testing::AssertionFailure() << pair << " and " << other << " give " << product;
    }
  }
  return testing::AssertionSuccess();
}

std::vector<double> gridSpectrum(int side, int dimensions) {
  std::vector<double> values{0};
  for (int axis = 0; axis < dimensions; ++axis) {
    for (const double others : std::exchange(values, {})) {
      for (int wave = 1; wave <= side; ++wave)
        values.push_back(others + 2 - 2 * std::cos(M_PI * wave / (side + 1)));
    }
  }
  std::sort(values.begin(), values.end());
  return values;
}

}  // namespace spgpu::test
