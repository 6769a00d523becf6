#include <fstream>
#include <nlohmann/json.hpp>

#include "client/cholmod_reader.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/command.hpp"

namespace spgpu::test {
namespace {

using testing::HasSubstr;

using Command = CommandTest;

TEST_P(Command, InfoDescribesAFileOnStandardInput) {
  const TemporaryFile file(
      "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n1 1 1\n2 1 1\n");
  const nlohmann::json info = runJson(text("info - < ", file.path()));
  EXPECT_EQ(info["rows"], 3);
  EXPECT_EQ(info["cols"], 3);
  EXPECT_EQ(info["nnz"], 3);
  EXPECT_EQ(info["empty_rows"], 1);
  EXPECT_EQ(info["format"], "csr");
  EXPECT_EQ(info["bytes"]["csr"], 4 * 8 + 3 * 12);
  EXPECT_EQ(info["device"], handle().deviceName());
}

TEST_P(Command, InfoSaysWhatASolverWouldSee) {
  const nlohmann::json solid = runJson("info solid:4");
  EXPECT_EQ(solid["hermitian"], true);
  EXPECT_EQ(solid["block_size"], 3);
  EXPECT_EQ(solid["diagonal"], (nlohmann::json{{"positive", 144}, {"negative", 0}, {"zero", 0}}));
  EXPECT_EQ(solid["preconditioner"], "direct");
  EXPECT_THAT(run("info convection:24").output, HasSubstr("start with method=bicgstab"));
}

TEST_P(Command, InfoShowsThePredictions) {
  const nlohmann::json grid = runJson("info poisson7:30");
  const nlohmann::json& times = grid["predicted_microseconds"];
  EXPECT_LT(times[grid["preconditioner"].get<std::string>()], times["amg"]);
  const double entries =
      runJson("solve poisson7:30 --preconditioner direct")["solver"]["factor_entries"];
  EXPECT_NEAR(std::log2(grid["factor_entries"].get<double>() / entries), 0, 1);
  EXPECT_THAT(run("info poisson7:30").output,
              testing::ContainsRegex("predicted, ms\n  jacobi +[0-9]"));
}

TEST_P(Command, InfoSaysWhetherATransposeNeedsACopy) {
  EXPECT_EQ(runJson("info poisson7:6")["own_transpose"], true);
  EXPECT_EQ(runJson("info convection:6")["own_transpose"], false);
  EXPECT_EQ(runJson("info poisson7:6 --options updatable=yes")["own_transpose"], false);
  EXPECT_THAT(run("info poisson7:6").output, HasSubstr("need no second copy"));
}

TEST_P(Command, MultiplyWritesASparseProductIfAsked) {
  const TemporaryFile matrix(
      "%%MatrixMarket matrix coordinate real general\n2 3 3\n1 1 2\n1 3 1\n2 2 -0.5\n");
  const std::string operands = text("multiply --sparse ", matrix.path(), ' ', matrix.path());
  EXPECT_EQ(run(operands + " --op t").output,
            "%%MatrixMarket matrix coordinate real general\n3 3 5\n1 1 4\n1 3 2\n2 2 0.25\n3 1 "
            "2\n3 3 1\n");
  const nlohmann::json product = runJson(operands + " --op t");
  EXPECT_EQ(product["row_offsets"], nlohmann::json({0, 2, 3, 5}));
  EXPECT_EQ(product["column_indices"], nlohmann::json({0, 2, 1, 0, 2}));
  EXPECT_EQ(product["values"], nlohmann::json({4, 2, 0.25, 2, 1}));
  EXPECT_THAT(run(operands + " 2>&1").output, HasSubstr("has 2 rows, but"));
}

TEST_P(Command, BenchTimesASparseProduct) {
  const nlohmann::json products =
      runJson("bench --sparse poisson5:10 --type double,complex-float")["sparse_products"];
  ASSERT_EQ(products.size(), 2);
  for (const nlohmann::json& product : products) {
    EXPECT_EQ(product["nnz"], 13 * 100 - 20 * 10 + 4);
    EXPECT_EQ(product["correct"], true);
    EXPECT_EQ(product.contains("cusparse_csr") && product["cusparse_csr"].is_object(),
              GetParam() == Backend::gpu);
  }
  EXPECT_EQ(run("bench --sparse poisson5:10 --columns 2 2>&1").status, 2);
}

TEST_P(Command, BenchTimesTheFactorsAndSolveShowsThem) {
  const nlohmann::json factors = runJson("bench --triangular convection:6")["factors"].at(0);
  EXPECT_EQ(factors["levels"], 16);
  EXPECT_EQ(factors["correct"], true);
  EXPECT_EQ(factors.value("cusparse_csr", nlohmann::json()).is_object(),
            GetParam() == Backend::gpu);
  EXPECT_THAT(run("bench --triangular rmat:6 2>&1").output, HasSubstr("no entry on the diagonal"));
  EXPECT_THAT(run("solve poisson5:10 --preconditioner ic").output,
              HasSubstr("Factors: 460 value(s) in 19 level(s), a shift of 0,"));
  EXPECT_EQ(
      runJson("bench --triangular jumps:10 --options storage=fp32")["factors"].at(0)["correct"],
      true);
  for (const std::string ilu : {"--preconditioner ilu", "--preconditioner amg --amg-smoother ilu"})
    EXPECT_THAT(run("solve poisson5:20 " + ilu).output, HasSubstr("Chosen: bicgstab"));
}

TEST_P(Command, MultiplyWritesAnArray) {
  const TemporaryFile matrix(
      "%%MatrixMarket matrix coordinate real general\n2 3 3\n1 1 2\n1 3 1\n2 2 -0.5\n");
  const TemporaryFile x("%%MatrixMarket matrix array real general\n3 2\n1\n2\n3\n4\n5\n6\n");
  const TemporaryFile z("%%MatrixMarket matrix array complex general\n2 1\n1 1\n0 4\n");
  const TemporaryFolder folder;
  const std::string operands = text("multiply ", matrix.path(), ' ', x.path());
  EXPECT_EQ(run(operands).output,
            "%%MatrixMarket matrix array real general\n2 2\n5\n-1\n14\n-2.5\n");
  EXPECT_EQ(runJson(text(operands, " -o ", folder.path() / "y.mtx.gz"))["columns"], 2);
  EXPECT_EQ(runJson(text("info ", folder.path() / "y.mtx.gz"))["nnz"], 4);
  EXPECT_EQ(runJson(text("multiply --op t ", matrix.path(), " - < ", z.path()))["values"],
            nlohmann::json::parse("[[2, 2], [0, -2], [1, 1]]"));
  const Outcome mismatch = run(operands + " --op t 2>&1");
  EXPECT_EQ(mismatch.status, 1);
  EXPECT_THAT(mismatch.output, HasSubstr("has 3 rows, but"));
}

TEST(CommandLine, CholmodCanBeTheReader) {
  if (!client::hasCholmod()) GTEST_SKIP() << "this build has no CHOLMOD";
  const TemporaryFile file("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n");
  const TemporaryFile x("%%MatrixMarket matrix array real general\n2 1\n1\n2\n");
  const std::string product = text("multiply 2>/dev/null ", file.path(), ' ', x.path());
  EXPECT_THAT(run(product + " --reader cholmod").output, testing::EndsWith("\n2\n1\n"));
  EXPECT_THAT(run("info --reader cholmod - </dev/null 2>&1").output,
              HasSubstr("CHOLMOD cannot read it"));
}

TEST(CommandLine, HelpHasExamplesAndATypoGetsASuggestion) {
  for (const char* name : {"info", "bench", "multiply", "solve"})
    EXPECT_THAT(run(text(name, " --help")).output, HasSubstr(text("Examples:\n  spgpu ", name)));
  for (const auto& [typed, meant] : {std::pair{"bnech mesh:2", "bench"},
                                     {"benchmark", "bench"},
                                     {"bench mesh:2 --colums 4", "--columns"},
                                     {"solve --precond=none", "--preconditioner"},
                                     {"info mesh:2 --type dubble", "double"},
                                     {"bench mesh:2 --format hel", "hell"},
                                     {"info stencl7:4", "stencil7"}}) {
    EXPECT_THAT(run(text(typed, " 2>&1")).output, HasSubstr(text("did you mean ", meant, '?')));
  }
  for (const char* typed : {"frobnicate", "info stencil7"})
    EXPECT_THAT(run(text(typed, " 2>&1")).output, testing::Not(HasSubstr("did you mean")));
}

TEST_P(Command, BenchChecksTheDenseCalls) {
  const nlohmann::json report = runJson("bench --dense --rows 1001 --widths 5 --size 36 --type z");
  EXPECT_EQ(report["operations"].size(), 2 + 8 + 4 + 3 * 4);
  for (const nlohmann::json& result : report["operations"])
    EXPECT_EQ(result["correct"], true) << result;
}

TEST_P(Command, BenchAcceptsInfinitiesButNotAnEmptyRun) {
  const TemporaryFile file(
      "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 1 inf\n2 1 nan\n3 3 1\n");
  EXPECT_EQ(runJson(text("bench --format csr ", file.path()))["results"].size(), 2);
  EXPECT_EQ(run("bench rmat:15 --format ell,dia 2>&1").status, 1);
}

TEST_P(Command, BenchChecksTheClassicCalls) {
  const nlohmann::json report =
      runJson("bench elasticity:3 --classic --vectors --elements 5001 --type c");
  EXPECT_EQ(report["results"].size(), 5 * 2);
  for (const nlohmann::json& result : report["results"]) {
    EXPECT_EQ(result["correct"], true) << result;
    EXPECT_GT(result["format_floor_microseconds"], result["floor_microseconds"]);
  }
  EXPECT_THAT(report["operations"], testing::Not(testing::IsEmpty()));
  for (const nlohmann::json& result : report["operations"])
    EXPECT_EQ(result["correct"], true) << result;
  EXPECT_EQ(run("bench mesh:2 --classic --op t 2>&1").status, 2);
}

TEST_P(Command, BenchChecksAndTimesEveryCombination) {
  const nlohmann::json report = runJson(
      "bench elasticity:3 --type s,z --format auto,hdia --op n,c --layout col,row "
      "--columns 1,3");
  ASSERT_EQ(report["results"].size(), 2 * 2 * 2 * 3);
  for (const nlohmann::json& result : report["results"]) {
    EXPECT_EQ(result["matrix"], "elasticity:3");
    EXPECT_EQ(result["correct"], true);
    EXPECT_GT(result["microseconds"], 0);
    EXPECT_EQ(result.value("cusparse_csr", nlohmann::json()).is_object(),
              GetParam() == Backend::gpu);
    EXPECT_EQ(result.contains("cusparse_flag"), GetParam() == Backend::gpu && result["op"] != "n");
  }
}

INSTANTIATE_TEST_SUITE_P(, Command, bothBackends, backendName);

TEST(CommandLine, TablesNameTheDevice) {
  EXPECT_THAT(run("info stencil5:1").output, HasSubstr("│██│"));
  EXPECT_THAT(run("info mesh:3 --device host").output, HasSubstr("Device: host"));
  EXPECT_THAT(run("bench mesh:3 --format csr --device host").output, HasSubstr("Device: host"));
}

TEST(CommandLine, BadUsageExitsWithTwo) {
  for (const char* arguments :
       {"", "frobnicate", "info", "bench", "bench mesh:3 --columns 0", "bench mesh:3 --type half",
        "bench mesh:3 --format coo", "bench --report a.mtx mesh:3", "info mesh:3 --device gpu",
        "info mesh:3 --options a=b", "solve mesh:3 --columns 2-3", "solve mesh:3 ''",
        "solve mesh:3 -o ''", "bench --solvers --op t", "bench --from a.json --type s",
        "bench --from a.json mesh:3"}) {
    const Outcome outcome = run(text(arguments, " 2>&1"));
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.output, HasSubstr("--help")) << arguments;
  }
}

TEST(CommandLine, NoOutputReplacesAnotherFileOfTheSameLine) {
  const TemporaryFolder folder;
  const std::string block = "%%MatrixMarket matrix array real general\n1 1\n2\n";
  const auto runThere = [&](const char* arguments) {
    return runInShell(text("cd ", folder.path(), " && \"", commandPath(), "\" 2>&1 ", arguments));
  };
  for (const char* name : {"a", "b.mtx"}) std::ofstream(folder.path() / name) << block;
  for (const char* arguments :
       {"solve a --history b.mtx", "solve a -o new --history ./new", "solve b.mtx a -o a",
        "multiply a b.mtx -o ./a", "bench --from a --report a", "bench a --report new --chart new"})
    EXPECT_EQ(runThere(arguments).status, 2) << arguments;
  EXPECT_EQ(runThere("solve a -o /dev/null --history /dev/null").status, 0);
  EXPECT_EQ(runThere("multiply a a -o /dev/stdout >>b.mtx").status, 0);
  EXPECT_THAT(text(std::ifstream(folder.path() / "b.mtx").rdbuf()),
              testing::AllOf(testing::StartsWith(block), testing::EndsWith("\n1 1\n4\n")));
}

TEST(CommandLine, BadInputExitsWithOneAndSparesTheOtherMatrices) {
  const TemporaryFile file("%%MatrixMarket matrix coordinate real general\n1 1 1\n2 1 1\n");
  const Outcome outcome = run(text("bench ", file.path(), " mesh:2 --format csr 2>&1"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, HasSubstr("line 3"));
  EXPECT_THAT(outcome.output, HasSubstr("mesh:2: 32 × 32"));
  EXPECT_EQ(run(text("info ", file.path(), " 2>&1")).status, 1);
  const TemporaryFile complex("%%MatrixMarket matrix array complex general\n1 1\n2 3\n");
  EXPECT_THAT(run(text("multiply --type d stencil5:1 ", complex.path(), " 2>&1")).output,
              HasSubstr(text(complex.path(), ": the matrix has complex values")));
  EXPECT_EQ(runInShell(text("echo {} | \"", commandPath(), "\" bench --from - --json 2>/dev/null"))
                .output,
            "");
}

}  // namespace
}  // namespace spgpu::test
