// A matrix under test, with the entries that it was made from as its reference.
#pragma once

#include "engine/options.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/dense.hpp"

namespace spgpu::test {

/// A way to store a matrix. Some are those that only `auto` leads to, and only when it is large.
struct Storage {
  const char* name;
  Format format;
  int hackSize = 32;
  bool single = false;
  bool updatable = true;
  Symmetry symmetry = Symmetry::unknown;
  Clustering clustering = Clustering::automatic;
};

const std::vector<Storage>& allStorages();
inline void PrintTo(const Storage& storage, std::ostream* stream) {
  *stream << storage.name;
}

class StorageTest : public HandleTest,
                    public testing::WithParamInterface<std::tuple<Backend, Storage>> {
 public:
  static auto all() { return testing::Combine(bothBackends, testing::ValuesIn(allStorages())); }
  static std::string name(const testing::TestParamInfo<ParamType>& info);

 protected:
  static const Storage& storage() { return std::get<Storage>(GetParam()); }

 private:
  void SetUp() override { open(std::get<Backend>(GetParam())); }
};

struct Trial : client::Form {
  Number alpha = 1;
  Number beta = 0;
  Placement placement{};
};

/// Varies the scalars and the placement, which are too many to cross with everything else.
Trial varied(const client::Form& form, std::mt19937& random);

class Subject {
 public:
  Subject(const client::Handle& handle, Triplets triplets, Type type, const Storage& storage);

  [[nodiscard]] spgpuMatrix_t matrix() const { return matrix_.get(); }
  [[nodiscard]] const Triplets& triplets() const { return triplets_; }

  /// Draws new values for the reference, and returns them for spgpuMatrixSetValues.
  RawBytes redraw(unsigned seed);

  /// The same seeded numbers for the same form, row by row. The old Y is NaN if beta is 0.
  [[nodiscard]] std::vector<Number> input(const Trial& trial) const;
  [[nodiscard]] std::vector<Number> oldOutput(const Trial& trial) const;

  [[nodiscard]] RawBytes multiply(const Trial& trial, const std::vector<Number>& x) const;
  [[nodiscard]] testing::AssertionResult isProduct(const Trial& trial, const std::vector<Number>& x,
                                                   const RawBytes& result) const;
  [[nodiscard]] testing::AssertionResult multipliesRight(const Trial& trial) const;
  /// In every operation and layout, with a vector and a block of some width.
  [[nodiscard]] testing::AssertionResult multipliesRightInEveryForm(std::mt19937& random) const;

 private:
  [[nodiscard]] std::vector<Number> randomBlock(int64_t elements, unsigned seed) const;
  void roundValues();

  const client::Handle& handle_;
  Triplets triplets_;
  Type type_;
  bool single_;
  client::OwnedMatrix matrix_;
};

client::Call callOf(const Trial& trial, const DeviceBlock& x, const DeviceBlock& y);

}  // namespace spgpu::test
