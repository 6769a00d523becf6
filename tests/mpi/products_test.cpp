#include "tests/mpi/divided.hpp"

namespace spgpu::test {
namespace {

const Storage automatic{"auto", Format::automatic};

class MpiProducts : public TypedTest {
 protected:
  static void expectRight(const Subject& whole, const Divided& divided, const Trial& trial) {
    const Numbers x = whole.input(trial);
    const RawBytes result = divided.multiply(trial, x, whole.oldOutput(trial));
    EXPECT_TRUE(whole.isProduct(trial, x, result))
        << "op " << trial.op << ", count " << trial.count;
  }
};

TEST_P(MpiProducts, AreRightForEveryShapeAndDivision) {
  std::vector<std::string> names = smallShapeNames();
  names.insert(names.end(), {"stencil7:12", "rmat:9"});
  int turn = 0;
  for (const std::string& name : names) {
    const Subject whole(handle(), makeShape(name), type(), automatic);
    for (const Division division : allDivisions) {
      SCOPED_TRACE(text(name, " in division ", static_cast<int>(division)));
      const Divided divided(handle(), {whole.triplets(), type(), division, ++turn % 2}, nullptr);
      expectRight(whole, divided, {});
      expectRight(whole, divided, {{SPGPU_OP_N, turn % 2, 5}, {2, 1}, {-1, 0.5}, {1, 3}});
      expectRight(
          whole, divided,
          {{turn % 4 < 2 ? SPGPU_OP_T : SPGPU_OP_C, turn % 2, 1 + turn % 5}, {0.5, 1}, turn % 3});
    }
  }
}

TEST_P(MpiProducts, TakeNewValuesAndGiveTheSameBitsAgain) {
  Subject whole(handle(), makeShape("everyKindNarrow"), type(), automatic);
  const OwnRows own(whole.triplets(), type(), Division::even);
  const Divided divided(handle(), own);
  const Trial transposed{{SPGPU_OP_T, SPGPU_COL_MAJOR, 2}};
  expectRight(whole, divided, transposed);
  for (const bool fromDevice : {false, true}) {
    whole.redraw(fromDevice ? 5 : 6);
    const RawBytes values = own.valuesOf(whole.triplets());
    const auto placed = upload(fromDevice ? queue() : Queue{}, values);
    EXPECT_TRUE(succeeds(spgpuMpiMatrixSetValues(handle(), divided.matrix(), placed.data())));
    for (const Trial& trial : {Trial{}, transposed, Trial{{}, 0, 2}})
      expectRight(whole, divided, trial);
  }
  const auto bits = [&] {
    return divided.multiply(transposed, whole.input(transposed), whole.oldOutput(transposed));
  };
  EXPECT_EQ(bits(), bits());
}

INSTANTIATE_TEST_SUITE_P(, MpiProducts, TypedTest::all(), TypedTest::name);

using MpiMatrices = BackendTest;

TEST_P(MpiMatrices, ComeFromTheDeviceAndOutliveTheirCommunicator) {
  const OwnRows own(makeGrid(9), Type::realDouble, Division::uneven);
  const auto offsets =
      upload(queue(), std::vector<int64_t>(own.offsets.begin(), own.offsets.end()));
  const auto columns = upload(queue(), own.columns);
  const auto values = upload(queue(), encode(own.type, Numbers(own.columns.size(), 1)));
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  spgpuMpiMatrix_t matrix = nullptr;
  ASSERT_TRUE(succeeds(spgpuMpiMatrixCreateCsr(
      handle(), &matrix, comm, SPGPU_TYPE_DOUBLE, own.rows.size, own.rows.size, columns.size(),
      SPGPU_INDEX_64, offsets.data(), columns.data(), values.data(), 0, "storage=fp32")));
  MPI_Comm_free(&comm);

  // Products that follow each other without a wait, on two streams.
  const auto x = upload(queue(), std::vector<double>(own.rows.size, 1));
  const std::array sums{upload(queue(), std::vector<double>(own.rows.size)),
                        upload(queue(), std::vector<double>(own.rows.size))};
  std::array<cudaStream_t, 2> streams{};
  spgpuStreamCreate(handle(), &streams[1]);
  for (int turn = 0; turn < 20; ++turn) {
    spgpuSetStream(handle(), streams.at(turn % 2));
    EXPECT_TRUE(succeeds(
        spgpuMpiDspmv(handle(), SPGPU_OP_N, turn, matrix, x.data(), 1, sums.at(turn % 2).data())));
  }
  for (const int parity : {1, 0}) {
    spgpuSetStream(handle(), streams.at(parity));
    const std::vector<double> found = download(queue(), sums.at(parity));
    for (int row = 0; row < own.rows.size; ++row)
      EXPECT_EQ(found[row], (90 + 10 * parity) * (own.offsets[row + 1] - own.offsets[row]));
  }
  spgpuStreamDestroy(streams[1]);

  std::array<int64_t, 5> facts{};
  EXPECT_TRUE(succeeds(spgpuMpiMatrixGetSize(matrix, facts.data(), &facts[1], &facts[2])));
  EXPECT_TRUE(succeeds(spgpuMpiMatrixGetRange(matrix, &facts[3], &facts[4], nullptr, nullptr)));
  EXPECT_THAT(facts, testing::ElementsAre(81, 81, 5 * 81 - 4 * 9, own.rows.first, own.rows.size));
  EXPECT_TRUE(succeeds(spgpuMpiMatrixDestroy(matrix)));
}

TEST_P(MpiMatrices, HaveColumnsBeyond32BitsAndHoldNothingOfThatSize) {
  constexpr int64_t cols = INT32_MAX;
  const std::array offsets{0, 2};
  const std::array<int64_t, 2> columns{ownRank() * cols, rankCount() * cols - 1};
  const std::array<float, 2> values{1, 2};
  const int64_t before = memoryTally().peak = memoryTally().current;
  spgpuMpiMatrix_t matrix = nullptr;
  ASSERT_TRUE(succeeds(spgpuMpiMatrixCreateCsr(handle(), &matrix, MPI_COMM_WORLD, SPGPU_TYPE_FLOAT,
                                               1, cols, 2, SPGPU_INDEX_32, offsets.data(),
                                               columns.data(), values.data(), 0, "format=csr")));
  EXPECT_LT(memoryTally().peak - before, 1 << 20);
  int64_t messages = 0;
  EXPECT_TRUE(succeeds(spgpuMpiMatrixGetHalo(matrix, &messages, nullptr, nullptr)));
  EXPECT_EQ(messages, isLastRank() ? rankCount() - 1 : 0);
  spgpuMpiMatrixDestroy(matrix);
}

TEST_P(MpiMatrices, EachRankIsGivenADevice) {
  int device = SPGPU_DEVICE_AUTO;
  EXPECT_TRUE(succeeds(spgpuMpiChooseDevice(MPI_COMM_WORLD, &device)));
  EXPECT_EQ(client::Handle(device).queue().onHost(),
            client::Handle(SPGPU_DEVICE_AUTO).queue().onHost());
}

INSTANTIATE_TEST_SUITE_P(, MpiMatrices, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
