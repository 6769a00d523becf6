// The peer gets every advantage that the library takes.
#include "bench/peers/peer.hpp"

#include "matrices/generators.hpp"
#include "tests/support/backend.hpp"

namespace spgpu::test {
namespace {

using testing::IsSupersetOf;

class GpuPeer : public GpuTest {
 protected:
  /// Those that give the right result.
  std::vector<std::string> algorithmsFor(const client::UploadedCsr& stored, spgpuOperation_t op,
                                         const client::UploadedCsr& original,
                                         const client::Form& form) {
    const bench::Operands operands(original, form);
    const bench::Peer peer(queue());
    std::vector<std::string> names;
    for (const bench::PeerEntry& entry :
         peer.enter(stored, op, operands, bench::computeExpected(original, form.op, false)))
      names.push_back(entry.algorithm);
    return names;
  }

  Csr matrix = generateMatrix("elasticity:4");
};

TEST_F(GpuPeer, MayLoopOverTheColumns) {
  const client::UploadedCsr workload(queue(), matrix, Type::realDouble, true);
  EXPECT_THAT(algorithmsFor(workload, SPGPU_OP_N, workload, {SPGPU_OP_N, SPGPU_COL_MAJOR, 3}),
              IsSupersetOf({"csr-1", "csr-1-loop", "csr-2-loop", "bsrmv-loop"}));
}

TEST_F(GpuPeer, MayStoreTheTranspose) {
  const client::UploadedCsr workload(queue(), matrix, Type::complexDouble, true);
  for (const spgpuOperation_t op : {SPGPU_OP_T, SPGPU_OP_C}) {
    EXPECT_THAT(algorithmsFor(workload, op, workload, {op}), testing::Contains("csr-1-flag"));
    EXPECT_THAT(
        algorithmsFor(bench::StoredTranspose(workload, op).uploaded, SPGPU_OP_N, workload, {op}),
        IsSupersetOf({"csr-1", "csr-2", "bsrmv"}));
  }
}

}  // namespace
}  // namespace spgpu::test
