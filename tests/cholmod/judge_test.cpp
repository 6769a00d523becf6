// CHOLMOD's reader as a second opinion on ours, and on our writer.
#include "client/cholmod_reader.hpp"
#include "io/reader.hpp"
#include "io/writer.hpp"
#include "matrices/generators.hpp"
#include "runtime/error.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/host_matrices.hpp"

namespace spgpu::test {
namespace {

class CholmodJudge : public testing::Test {
  void SetUp() override {
    if (!client::hasCholmod()) GTEST_SKIP() << "this build has no CHOLMOD";
  }

 protected:
  /// As numbers, since a mirrored zero may have either sign.
  static void expectAgreement(const std::string& path) {
    SCOPED_TRACE(path);
    const Csr ours = readMatrix(path);
    const Csr theirs = client::readThroughCholmod(path);
    ASSERT_TRUE(haveOnePattern(ours, theirs));
    ASSERT_EQ(ours.type, theirs.type);
    EXPECT_TRUE(decode(ours.type, download({}, ours.values)) ==
                decode(theirs.type, download({}, theirs.values)));
  }
};

TEST_F(CholmodJudge, AgreesOnEveryEntryOfTheRealMatrices) {
  const std::filesystem::path folder = dataFolder("matrices");
  if (folder.empty()) GTEST_SKIP() << "SPGPU_TEST_DATA does not hold the folder matrices";
  const std::vector<Record> records = readTable(folder / "index.tsv");
  ASSERT_FALSE(records.empty());
  for (const Record& record : records) expectAgreement(folder / record.at("file"));
}

TEST_F(CholmodJudge, AgreesOnEverySymmetry) {
  for (const char* rest : {"real symmetric\n3 3 3\n2 1 3\n2 2 7\n3 1 -0.1\n",
                           "real skew-symmetric\n3 3 2\n2 1 3\n3 2 -0.1\n",
                           "complex symmetric\n3 3 3\n2 1 3 4\n2 2 7 1\n3 1 -0.1 2\n",
                           "complex skew-symmetric\n3 3 2\n2 1 3 4\n3 1 -0.1 2\n",
                           "complex hermitian\n3 3 3\n2 1 3 4\n2 2 7 0\n3 1 -0.1 2\n"}) {
    SCOPED_TRACE(rest);
    expectAgreement(TemporaryFile(text("%%MatrixMarket matrix coordinate ", rest)).path());
  }
}

TEST_F(CholmodJudge, ReadsWhatWeWrite) {
  const TemporaryFolder folder;
  const std::string path = folder.path() / "a.mtx.gz";
  const Csr real = generateMatrix("circuit:300");
  std::vector<Number> numbers = decode(real.type, download({}, real.values));
  for (Number& number : numbers) number *= Number(1e-200, 3e150);
  const Csr complex{generateMatrix("circuit:300").pattern, Type::complexDouble,
                    upload({}, encode(Type::complexDouble, numbers))};
  for (const Csr* matrix : {&real, &complex}) {
    Output sparse(path);
    writeMatrixMarket(sparse, matrix->pattern.view(), {matrix->type, matrix->values.data()});
    EXPECT_TRUE(areIdentical(client::readThroughCholmod(path), *matrix));
    Output dense(path);
    writeMatrixMarket(dense, HostArray::of(*matrix, matrix->type));
    EXPECT_TRUE(areIdentical(client::readThroughCholmod(path), *matrix));
  }
}

}  // namespace
}  // namespace spgpu::test
