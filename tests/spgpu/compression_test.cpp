// Layouts that store symmetric or repeated values once. Nothing may tell them from the others.
#include <set>

#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

using testing::HasSubstr;

/// Those with few enough diagonals for a stencil.
constexpr std::array narrowShapes{"zeroByZero", "noRows", "noColumns", "noEntries", "oneByOne",
                                  "rows31",     "rows33", "rows257",   "corners",   "duplicates",
                                  "unsorted",   "holes",  "blocks"};

Storage fixed(Format format, bool single = false) {
  return {"", format, 32, single, false};
}

/// Rows repeat with a period of 5, and a few values are stored zeros of either sign.
Triplets repeating(const Triplets& triplets) {
  return changed(triplets, [](int row, int column, Number /*value*/) {
    const int phase = row % 5;
    return phase == 3 ? Number(column > row ? 0.0 : -0.0) : Number(1 + phase, column - row) / 8.0;
  });
}

Triplets withoutDuplicates(const Triplets& triplets, Number value) {
  std::set<std::pair<int, int>> places;
  Triplets result{triplets.rows, triplets.cols};
  for (int64_t entry = 0; entry < triplets.size(); ++entry) {
    const std::pair place{triplets.rowIndices[entry], triplets.colIndices[entry]};
    if (places.insert(place).second) append(result, place.first, place.second, value);
  }
  return result;
}

class Compression : public TypedTest {
 protected:
  /// Beside plain CSR, in all that reads the values.
  void expectLossless(const Triplets& triplets, const Storage& storage) {
    const Subject subject(handle(), triplets, type(), storage);
    const Subject plain(handle(), triplets, type(), {"", Format::csr, 32, storage.single});
    EXPECT_TRUE(subject.multipliesRightInEveryForm(random));
    expectSameBits(subject.matrix(), plain.matrix());
    EXPECT_EQ(diagonalOf(subject), diagonalOf(plain));
    const auto gram = [&](const Subject& a) {
      return client::multiplyMatrices(handle(), SPGPU_OP_C, a.matrix(), a.matrix(), "");
    };
    expectSameBits(gram(subject).get(), gram(plain).get());
  }

  void expectSameBits(spgpuMatrix_t matrix, spgpuMatrix_t other) const {
    const Csr found = client::exportMatrix(handle(), matrix);
    const Csr expected = client::exportMatrix(handle(), other);
    EXPECT_EQ(download({}, found.pattern.offsets), download({}, expected.pattern.offsets));
    EXPECT_EQ(download({}, found.pattern.columns), download({}, expected.pattern.columns));
    EXPECT_TRUE(download({}, found.values) == download({}, expected.values));
  }

  [[nodiscard]] RawBytes diagonalOf(const Subject& subject) const {
    RawBytes diagonal(
        static_cast<size_t>(std::min(subject.triplets().rows, subject.triplets().cols)) *
        sizeOf(type()));
    EXPECT_TRUE(succeeds(spgpuMatrixExportDiagonal(handle(), subject.matrix(), diagonal.data())));
    return diagonal;
  }

  [[nodiscard]] client::MatrixFacts factsOf(const Triplets& triplets,
                                            Format format = Format::automatic) const {
    return client::factsOf(Subject(handle(), triplets, type(), fixed(format)).matrix());
  }

  /// One matrix for each way to store less.
  static std::vector<std::pair<Triplets, Format>> examples() {
    return {{repeating(makeShape("holes")), Format::table},
            {mirrored(makeShape("holes"), Symmetry::hermitian), Format::mirrored},
            {withoutDuplicates(makeShape("everyKindNarrow"), {0.5, 0.25}), Format::automatic},
            {withoutDuplicates(makeShape("everyKindNarrow"), {0.5, 0.25}), Format::mixed}};
  }
};

TEST_P(Compression, ATableOfRowsLosesNothing) {
  for (const char* name : narrowShapes) {
    SCOPED_TRACE(name);
    expectLossless(repeating(makeShape(name)), fixed(Format::table));
    expectLossless(makeShape(name), fixed(Format::table, !isSingle()));
  }
}

TEST_P(Compression, UpperDiagonalsLoseNothing) {
  for (const char* name : narrowShapes) {
    SCOPED_TRACE(name);
    for (const Symmetry symmetry : {Symmetry::symmetric, Symmetry::hermitian})
      expectLossless(mirrored(makeShape(name), symmetry),
                     fixed(Format::mirrored, !isSingle() && random() % 2 == 0));
  }
}

TEST_P(Compression, OneValueForAllLosesNothing) {
  for (const char* name : {"everyKindNarrow", "hubs", "holes", "oneFullColumn"}) {
    SCOPED_TRACE(name);
    const Triplets triplets = withoutDuplicates(makeShape(name), {-0.75, 2});
    for (const Format format :
         {Format::automatic, Format::mixed, Format::popular, Format::ranked}) {
      expectLossless(triplets, fixed(format, !isSingle() && format == Format::mixed));
      EXPECT_THAT(factsOf(triplets, format).reason, HasSubstr("all values are equal"));
    }
    EXPECT_EQ(factsOf(triplets, Format::csr).bytes - factsOf(triplets).bytes,
              (triplets.size() - 1) * sizeOf(type()));
  }
}

TEST_P(Compression, OneOtherValueOrAnInfiniteOneKeepsThemAll) {
  Triplets triplets = withoutDuplicates(makeShape("uniform:3000"), 1);
  triplets.values[12345] = 2;
  EXPECT_THAT(factsOf(triplets).reason, testing::Not(HasSubstr("equal")));
  EXPECT_THAT(factsOf(withoutDuplicates(triplets, INFINITY)).reason,
              testing::Not(HasSubstr("equal")));
}

// Part of the small set for compute-sanitizer.
TEST_P(Compression, EveryKernelOfProducts) {
  for (const auto& [triplets, format] : examples()) {
    const Subject subject(handle(), triplets, type(), fixed(format));
    for (const spgpuLayout_t layout : {SPGPU_COL_MAJOR, SPGPU_ROW_MAJOR}) {
      for (const int count : {1, 2, 3, 4, 8, 13, 32, 67}) {
        ASSERT_TRUE(subject.multipliesRight({{SPGPU_OP_N, layout, count}}));
        ASSERT_TRUE(subject.multipliesRight({{SPGPU_OP_C, layout, count}, 2, 3, {1, 1}}));
      }
    }
  }
}

// Likewise.
TEST_P(Compression, EveryKernelOfTheChoice) {
  const Triplets grid = makeProblem("poisson5:142");
  EXPECT_THAT(factsOf(grid).reason, HasSubstr("only 9 distinct row(s), on 5 diagonal(s)"));
  EXPECT_LT(factsOf(grid).bytes, 2.2 * grid.rows);
  const client::MatrixFacts upper = factsOf(makeProblem("stencil5:142:spd"));
  EXPECT_THAT(upper.reason, HasSubstr("of its 5 diagonal(s) only the upper 3"));
  EXPECT_LT(upper.bytes, 3.2 * grid.rows * sizeOf(type()));
}

TEST_P(Compression, AbsentEntriesCarryNoInfinityOrNan) {
  for (auto [triplets, format] : examples()) {
    // A stored zero on a diagonal counts as absent, which the reference does not know.
    triplets = changed(triplets, [](int, int, Number value) { return value == 0.0 ? 1 : value; });
    const Subject subject(handle(), triplets, type(), fixed(format));
    for (const client::Form& form : {client::Form{}, {SPGPU_OP_N, SPGPU_ROW_MAJOR, 4}}) {
      std::vector<Number> x = subject.input({form});
      for (size_t element = 0; element < x.size(); element += 23)
        x[element] = element % 2 == 0 ? INFINITY : NAN;
      EXPECT_TRUE(subject.isProduct({form}, x, subject.multiply({form}, x))) << nameOf(format);
    }
  }
}

TEST_P(Compression, OneOddEntryIsNeverLost) {
  for (const char* name : {"poisson5:150", "stencil5:150:spd"}) {
    Triplets triplets = makeProblem(name);
    triplets.values[54321] *= 1 + 0x1p-20;
    expectLossless(triplets, fixed(Format::automatic));
    EXPECT_EQ(factsOf(triplets).format, name[0] == 'p' ? "dia-table" : "dia");
  }
}

TEST_P(Compression, TooManyDistinctRowsGetNoTable) {
  // The first quarter of the rows all differ, and the rest repeat.
  const auto vary = [](int row, int column, Number value) {
    return row < 5000 && row == column ? value + 1.0 * row : value;
  };
  EXPECT_EQ(factsOf(changed(makeProblem("poisson5:150"), vary)).format, "dia-symmetric");
}

TEST_P(Compression, SolversSeeTheSameMatrix) {
  for (const Format format : {Format::table, Format::mirrored}) {
    const Problem problem(handle(), makeGrid(12), type(), fixed(format));
    const Problem plain(handle(), makeGrid(12), type(), fixed(Format::dia));
    const Numbers b = problem.randomColumns(1);
    for (const char* options :
         {"method=cg preconditioner=block-jacobi jacobi-block=3", "method=cg preconditioner=amg",
          "method=gmres preconditioner=ilu", "method=lsqr", "method=auto preconditioner=auto"}) {
      const Solution solution = problem.solve(options, b);
      EXPECT_TRUE(succeeds(solution.status)) << options;
      EXPECT_TRUE(solution.bits == plain.solve(options, b).bits)
          << nameOf(format) << ", " << options;
    }
  }
}

TEST_P(Compression, TriangularSolvesSeeTheSameMatrix) {
  const Triplets ones = withoutDuplicates(makeShape("stencil5:4"), {1, 0.5});
  for (const auto& [triplets, format] : {std::pair{makeGrid(4), Format::table},
                                         {makeGrid(4), Format::mirrored},
                                         {ones, Format::automatic}}) {
    const Columns b = draw(16);
    const auto solveIn = [&, &triplets = triplets](Format stored) {
      const Subject subject(handle(), triplets, type(), fixed(stored));
      const Columns x = poison(16);
      typed([&](const auto& calls) {
        EXPECT_TRUE(succeeds(calls.spsv(handle(), SPGPU_OP_N, SPGPU_LOWER, SPGPU_DIAGONAL_STORED,
                                        scalar(1), subject.matrix(), b, x)));
      });
      return x.now();
    };
    EXPECT_EQ(solveIn(format), solveIn(Format::csr)) << nameOf(format);
  }
}

INSTANTIATE_TEST_SUITE_P(, Compression, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
