#include "tests/support/subject.hpp"

#include <cfloat>

#include "spgpu/boundary/objects.hpp"

namespace spgpu::test {
namespace {

using Precise = std::complex<long double>;

double magnitude(Number number) {
  return std::abs(number.real()) + std::abs(number.imag());
}

/// Without the library's care for infinities, which is slow.
Precise times(Precise left, Precise right) {
  return {left.real() * right.real() - left.imag() * right.imag(),
          left.real() * right.imag() + left.imag() * right.real()};
}

struct ExactSum {
  Precise value = 0;
  double magnitudes = 0;
  int terms = 0;

  void add(Precise left, Number right) {
    value += times(left, right);
    magnitudes += magnitude(Number(left)) * magnitude(right);
    ++terms;
  }
};

Storage clustered(const char* name, bool single) {
  return {name, Format::mixed, 32, single, true, Symmetry::unknown, Clustering::always};
}

}  // namespace

const std::vector<Storage>& allStorages() {
  static const std::vector<Storage> storages{{"auto", Format::automatic},
                                             {"csr", Format::csr},
                                             {"ell", Format::ell},
                                             {"hell", Format::hell},
                                             {"hell7", Format::hell, 7},
                                             {"dia", Format::dia},
                                             {"hdia", Format::hdia},
                                             {"hdia48", Format::hdia, 48},
                                             {"mixed", Format::mixed},
                                             {"popular", Format::popular},
                                             {"ranked", Format::ranked},
                                             {"csrSingle", Format::csr, 32, true},
                                             {"hellSingle", Format::hell, 32, true},
                                             {"hdiaSingle", Format::hdia, 32, true},
                                             {"popularSingle", Format::popular, 32, true},
                                             {"rankedSingle", Format::ranked, 32, true},
                                             {"mixedSingle", Format::mixed, 32, true},
                                             clustered("clustered", false),
                                             clustered("clusteredSingle", true)};
  return storages;
}

std::string StorageTest::name(const testing::TestParamInfo<ParamType>& info) {
  return text(nameOf(std::get<Backend>(info.param)), '_', std::get<Storage>(info.param).name);
}

Trial varied(const client::Form& form, std::mt19937& random) {
  Trial trial{form};
  if (random() % 2 == 0) trial.alpha = randomNumber(random);
  if (random() % 2 == 0) trial.beta = randomNumber(random);
  if (random() % 2 == 0) {
    trial.placement = {static_cast<int>(random() % 4), static_cast<int>(random() % 5)};
  }
  return trial;
}

Subject::Subject(const client::Handle& handle, Triplets triplets, Type type, const Storage& storage)
    : handle_(handle), triplets_(std::move(triplets)), type_(type), single_(storage.single) {
  roundValues();
  const InputPattern pattern{{triplets_.rows, triplets_.cols, triplets_.size()},
                             false,
                             {triplets_.rowIndices.data()},
                             {triplets_.colIndices.data()}};
  matrix_.reset(new spgpuMatrixStruct{std::make_shared<Matrix>(
      handle.queue(), pattern, ValuesView{type, encode(type, triplets_.values).data()},
      MatrixOptions{storage.format, storage.hackSize, storage.updatable, storage.single,
                    storage.symmetry, false, storage.clustering})});
}

void Subject::roundValues() {
  // In single storage, few digits keep the sums of duplicates exact.
  const auto shortened = [](double part) { return std::round(part * 4096) / 4096; };
  for (Number& value : triplets_.values) {
    value =
        roundTo(type_, single_ ? Number(shortened(value.real()), shortened(value.imag())) : value);
  }
}

RawBytes Subject::redraw(unsigned seed) {
  triplets_.values = randomBlock(triplets_.size(), seed);
  roundValues();
  return encode(type_, triplets_.values);
}

std::vector<Number> Subject::randomBlock(int64_t elements, unsigned seed) const {
  std::mt19937 random(seed);
  std::vector<Number> block(elements);
  for (Number& element : block) element = roundTo(type_, randomNumber(random));
  return block;
}

std::vector<Number> Subject::input(const Trial& trial) const {
  return randomBlock((trial.op == SPGPU_OP_N ? triplets_.cols : triplets_.rows) * trial.count, 2);
}

std::vector<Number> Subject::oldOutput(const Trial& trial) const {
  const int64_t elements = (trial.op == SPGPU_OP_N ? triplets_.rows : triplets_.cols) * trial.count;
  return trial.beta != 0.0 ? randomBlock(elements, 3) : std::vector(elements, Number(NAN, NAN));
}

client::Call callOf(const Trial& trial, const DeviceBlock& x, const DeviceBlock& y) {
  return {trial,
          x.data(),
          x.leading(),
          y.data(),
          y.leading(),
          {trial.alpha.real(), trial.alpha.imag()},
          {trial.beta.real(), trial.beta.imag()}};
}

RawBytes Subject::multiply(const Trial& trial, const std::vector<Number>& x) const {
  const DeviceBlock input(handle_.queue(), type_, trial, trial.placement, x);
  const DeviceBlock output(handle_.queue(), type_, trial, trial.placement, oldOutput(trial));
  client::check(client::multiply(handle_, type_, matrix(), callOf(trial, input, output)));
  return output.elements();
}

testing::AssertionResult Subject::isProduct(const Trial& trial, const std::vector<Number>& x,
                                            const RawBytes& result) const {
  const std::vector<Number> y = decode(type_, result);
  std::vector<ExactSum> sums(y.size());
  for (int64_t entry = 0; entry < triplets_.size() && trial.alpha != 0.0; ++entry) {
    int64_t row = triplets_.rowIndices[entry];
    int64_t column = triplets_.colIndices[entry];
    if (trial.op != SPGPU_OP_N) std::swap(row, column);
    const Number value = triplets_.values[entry];
    const Precise factor =
        times(roundTo(type_, trial.alpha), trial.op == SPGPU_OP_C ? std::conj(value) : value);
    for (int64_t vector = 0; vector < trial.count; ++vector) {
      sums[row * trial.count + vector].add(factor, x[column * trial.count + vector]);
    }
  }

  const std::vector<Number> old = oldOutput(trial);
  const double epsilon = singleOf(type_) == type_ ? FLT_EPSILON : DBL_EPSILON;
  for (size_t element = 0; element < y.size(); ++element) {
    ExactSum& sum = sums[element];
    if (trial.beta != 0.0) sum.add(roundTo(type_, trial.beta), old[element]);
    const Number expected(sum.value);
    const double tolerance = 2 * (sum.terms + 3) * epsilon * sum.magnitudes;
    const bool right = std::isfinite(sum.magnitudes) ? magnitude(y[element] - expected) <= tolerance
                                                     : !std::isfinite(magnitude(y[element]));
    if (right) continue;
    return testing::AssertionFailure()
           << "Y(" << element / trial.count << ", " << element % trial.count << ") is "
           << y[element] << ", not " << expected << "; " << nameOf(type_) << ", op " << trial.op
           << ", layout " << trial.layout << ", " << trial.count << " columns, shift "
           << trial.placement.shift << ", gap " << trial.placement.gap;
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult Subject::multipliesRight(const Trial& trial) const {
  const std::vector<Number> x = input(trial);
  return isProduct(trial, x, multiply(trial, x));
}

testing::AssertionResult Subject::multipliesRightInEveryForm(std::mt19937& random) const {
  for (const spgpuOperation_t op : {SPGPU_OP_N, SPGPU_OP_T, SPGPU_OP_C}) {
    testing::AssertionResult result = multipliesRight(varied({op, SPGPU_COL_MAJOR, 1}, random));
    for (const spgpuLayout_t layout : {SPGPU_COL_MAJOR, SPGPU_ROW_MAJOR}) {
      const auto count = static_cast<int64_t>(2 + random() % (random() % 4 == 0 ? 38 : 8));
      if (result) result = multipliesRight(varied({op, layout, count}, random));
    }
    if (!result) return result;
  }
  return testing::AssertionSuccess();
}

}  // namespace spgpu::test
