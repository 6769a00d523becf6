// Where each format puts each value, against layouts written out by hand.
#include "engine/stored_matrix.hpp"
#include "spgpu/boundary/objects.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

using testing::ElementsAre;

class Layouts : public BackendTest {
 protected:
  template <class Layout>
  const Layout& build(const Triplets& triplets, Format format, int hackSize = 32) {
    subject_ = std::make_unique<Subject>(handle(), triplets, Type::realDouble,
                                         Storage{"", format, hackSize});
    return std::get<Layout>(subject_->matrix()->matrix->stored().choice.layout);
  }

  [[nodiscard]] std::vector<Number> values() const {
    return decode(Type::realDouble, download(queue(), subject_->matrix()->matrix->stored().values));
  }

  static std::vector<Number> padded(const std::vector<std::vector<Number>>& lines, size_t pitch) {
    std::vector<Number> slots;
    for (std::vector<Number> line : lines) {
      line.resize(pitch);
      slots.insert(slots.end(), line.begin(), line.end());
    }
    return slots;
  }

  //  1 . 2 .
  //  . 3 . .
  //  4 . 5 6
  const Triplets example{3, 4, {2, 0, 1, 2, 0, 2}, {3, 0, 1, 0, 2, 2}, {6, 1, 3, 4, 2, 5}};

 private:
  std::unique_ptr<Subject> subject_;
};

TEST_P(Layouts, Ell) {
  const auto& layout = build<EllpackLayout>(example, Format::ell);
  EXPECT_THAT(download(queue(), layout.lengths), ElementsAre(2, 1, 3));
  EXPECT_EQ(values(), padded({{1, 3, 4}, {2, 0, 5}, {0, 0, 6}}, 32));
}

TEST_P(Layouts, Hell) {
  const auto& layout = build<EllpackLayout>(example, Format::hell, 2);
  EXPECT_THAT(download(queue(), layout.hackStarts), ElementsAre(0, 4, 10));
  EXPECT_THAT(download(queue(), layout.columns), ElementsAre(0, 1, 2, 0, 0, 0, 2, 0, 3, 0));
  EXPECT_EQ(values(), padded({{1, 3}, {2}, {4}, {5}, {6}}, 2));
}

TEST_P(Layouts, Dia) {
  const auto& layout = build<DiagonalLayout>(example, Format::dia);
  EXPECT_THAT(download(queue(), layout.offsets), ElementsAre(-2, 0, 1, 2));
  EXPECT_EQ(values(), padded({{0, 0, 4}, {1, 3, 5}, {0, 0, 6}, {2}}, 32));
}

TEST_P(Layouts, Hdia) {
  const auto& layout = build<DiagonalLayout>(example, Format::hdia, 2);
  EXPECT_THAT(download(queue(), layout.hackStarts), ElementsAre(0, 2, 5));
  EXPECT_THAT(download(queue(), layout.offsets), ElementsAre(0, 2, -2, 0, 1));
  EXPECT_EQ(values(), padded({{1, 3}, {2}, {4}, {5}, {6}}, 2));
}

TEST_P(Layouts, JaggedHacksHaveNoPaddingBetweenSteps) {
  EXPECT_EQ(build<MixedLayout>(example, Format::mixed).census.narrow, 6);
  EXPECT_EQ(values(), padded({{1, 3, 4, 2, 5, 6}}, 8));
}

TEST_P(Layouts, RanksPutBusyColumnsFirstAndKeepTheOrderOfTheEntries) {
  //  . . 1 . 2
  //  3 . . . 4
  //  . . 5 6 7
  const Triplets graph{3, 5, {0, 0, 1, 1, 2, 2, 2}, {2, 4, 0, 4, 2, 3, 4}, {1, 2, 3, 4, 5, 6, 7}};
  const Ranking& ranking = build<MixedLayout>(graph, Format::ranked).ranking;
  EXPECT_THAT(download(queue(), ranking.ranks), ElementsAre(2, Ranking::unused, 0, 3, 1));
  EXPECT_EQ(ranking.count, 4);
  EXPECT_EQ(values(), padded({{1, 3, 5, 2, 4, 6, 7}}, 8));
}

// The product suite relies on these shapes to reach every path.
TEST_P(Layouts, TheTestShapesHaveEveryKind) {
  const MixedCensus census = build<MixedLayout>(makeShape("everyKind"), Format::mixed).census;
  for (const int64_t entries : {census.diagonal, census.blockDiagonal, census.blocks, census.narrow,
                                census.wide, census.longRows}) {
    EXPECT_GT(entries, 0);
  }
  for (const char* name : {"everyKindNarrow", "hubs"}) {
    const double share = build<MixedLayout>(makeShape(name), Format::popular).popular.share;
    EXPECT_THAT(share, testing::AllOf(testing::Gt(0.2), testing::Lt(1))) << name;
  }
  EXPECT_GT(build<CsrLayout>(makeShape("everyKindNarrow"), Format::csr).longRows.partials, 0);
}

TEST_P(Layouts, MixedSpendsFewBytesOnEachKindOfStructure) {
  const auto indexBytes = [&](const char* name) {
    const Triplets triplets = makeShape(name);
    const int64_t bytes = build<MixedLayout>(triplets, Format::mixed).bytes();
    const auto padding = static_cast<int64_t>(values().size()) - triplets.size();
    return static_cast<double>(bytes + 8 * padding) / static_cast<double>(triplets.size());
  };
  EXPECT_LT(indexBytes("stencil5:200"), 0.6);
  EXPECT_LT(indexBytes("elasticity:16"), 1.2);
  EXPECT_LT(indexBytes("mesh:12"), 2.2);
  for (const int size : {2, 3, 5, 8})
    EXPECT_LT(indexBytes(text("mesh:6:block", size).c_str()), 6.5 / (size * size) + 0.1) << size;
}

TEST_P(Layouts, BlocksMayBeBrokenAndTheirRowsLong) {
  for (const char* name : {"nodes", "longNodes"}) {
    const MixedCensus census = build<MixedLayout>(makeShape(name), Format::mixed).census;
    EXPECT_GT(census.blocks, census.narrow + census.wide + census.longRows) << name;
  }
}

TEST_P(Layouts, PiecesThatRunTogetherReadOneStretchOfX) {
  Triplets tall{40, 600};
  for (int entry = 0; entry < 3 * 600; ++entry) append(tall, entry / 600, entry % 600, 1);
  std::vector<std::pair<int, int>> order;
  for (const Piece& piece :
       download(queue(), build<MixedLayout>(tall, Format::ranked).longRows.pieces))
    order.emplace_back(piece.rank, piece.row);
  EXPECT_EQ(order.size(), 9);
  EXPECT_TRUE(std::is_sorted(order.begin(), order.end()));
}

INSTANTIATE_TEST_SUITE_P(, Layouts, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
