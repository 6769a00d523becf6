// The benchmark's check must be able to fail.
#include "bench/operands.hpp"

#include "matrices/generators.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/dense.hpp"

namespace spgpu::test {
namespace {

class BenchCheck : public BackendTest {};

TEST_P(BenchCheck, PassesOnlyTheRightProduct) {
  const Csr matrix = generateMatrix("circuit:500");
  for (const Type type : allTypes) {
    const client::UploadedCsr workload(queue(), matrix, type, true);
    const client::OwnedMatrix created = workload.create(handle(), "");
    const bench::Operands operands(workload, {SPGPU_OP_C, SPGPU_COL_MAJOR, 5});
    const Buffer<bench::Expected> expected = bench::computeExpected(workload, SPGPU_OP_C, false);
    const auto passesWith = [&](const auto& change) {
      client::Call call = operands.call();
      change(call);
      return operands.verify(
          [&] { client::check(client::multiply(handle(), type, created.get(), call)); }, expected);
    };
    const double slightly = singleOf(type) == type ? 1e-4 : 1e-13;
    EXPECT_TRUE(passesWith([](client::Call&) {}));
    EXPECT_FALSE(passesWith([&](client::Call& call) { call.alpha.real += slightly; }));
    EXPECT_FALSE(passesWith([](client::Call& call) { call.count = 4; }));
    EXPECT_FALSE(passesWith([](client::Call& call) { call.op = SPGPU_OP_N; }));
    EXPECT_EQ(passesWith([](client::Call& call) { call.op = SPGPU_OP_T; }), !isComplexType(type));
  }
}

INSTANTIATE_TEST_SUITE_P(, BenchCheck, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
