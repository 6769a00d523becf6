// `spgpu bench --solvers`.
#include <nlohmann/json.hpp>

#include "tests/support/bench_output.hpp"

namespace spgpu::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string solves(const std::string& arguments) {
  return text(commandPath(), " bench --device host --solvers ", arguments);
}

std::vector<std::string> solversIn(const json& records) {
  std::vector<std::string> names;
  for (const json& record : records)
    names.push_back(record["method"].get<std::string>() + ' ' +
                    record["preconditioner"].get<std::string>());
  return names;
}

using CommandSolves = BackendTest;

TEST_P(CommandSolves, ADefiniteSystemGetsEveryMethodAndPreconditioner) {
  const Outcome outcome =
      run(text("bench --solvers poisson7:5 --json --device ", queue().onHost() ? "host" : "0"));
  EXPECT_EQ(outcome.status, 0);
  const json records = json::parse(outcome.output)["solves"];
  ASSERT_EQ(records.size(), 3 * 7 + 4);
  for (const json& solve : records) {
    EXPECT_TRUE(solve["correct"] == true && solve["converged"] == true &&
                solve["stop"] == "converged")
        << solve;
    EXPECT_LE(solve["residual"], 1.1e-8);
    EXPECT_EQ(solve["right_side"], solve["columns"] == 1 ? "ones" : "generated");
    EXPECT_GT(solve["setup_microseconds"], 0);
    EXPECT_GT(solve["total_microseconds"], solve["setup_microseconds"]);
    EXPECT_EQ(solve["history"].front(), json::parse("[0, 1.0]"));
  }
  EXPECT_EQ(records[0]["history"].back()[0], records[0]["iterations"]);
  EXPECT_EQ(records[0].contains("peer_graph_iteration_microseconds"), !queue().onHost());
}

TEST_P(CommandSolves, TheDirectSolverHasItsStepsTimed) {
  const std::string bench = text("bench --solvers poisson7:6 --preconditioner direct --device ",
                                 queue().onHost() ? "host" : "0");
  const json records = json::parse(run(bench + " --json").output)["solves"];
  ASSERT_THAT(solversIn(records), testing::ElementsAre("auto direct"));
  const json& steps = records[0]["direct"];
  EXPECT_EQ(records[0]["correct"], true);
  EXPECT_EQ(steps["factor_entries"], records[0]["solver"]["factor_entries"]);
  EXPECT_GT(steps["peak_bytes"], 8 * steps["factor_entries"].get<int>());
  EXPECT_THAT(run(bench).output, testing::HasSubstr("the factor alone: in all "));
}

INSTANTIATE_TEST_SUITE_P(, CommandSolves, bothBackends, backendName);

TEST_F(BenchOutput, OnlySolversThatSuitRunUnlessOthersAreNamed) {
  const auto solversWith = [&](const char* arguments) {
    return solversIn(json::parse(inFolder(solves(arguments)).output)["solves"]);
  };
  EXPECT_THAT(
      solversWith("convection:4 --json"),
      ElementsAre("bicgstab none", "bicgstab jacobi", "bicgstab block-jacobi", "bicgstab amg",
                  "bicgstab ilu", "gmres none", "gmres jacobi", "gmres block-jacobi", "gmres amg",
                  "gmres ilu", "auto direct", "auto auto"));
  EXPECT_THAT(solversWith("convection:4 --json --method block-gmres --preconditioner chebyshev"),
              ElementsAre("block-gmres chebyshev"));
  EXPECT_EQ(inFolder(solves("convection:4 --method lu 2>&1")).status, 2);
}

TEST_F(BenchOutput, ARefusedSolverSparesTheRestAndAFailedOneLooksFailed) {
  write("in/a.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 1\n2 1 -1\n");
  write("in/a_b.mtx", "%%MatrixMarket matrix array real general\n2 1\n1\n2\n");
  const Outcome outcome = inFolder(solves("in --json --report page.html"));
  EXPECT_EQ(outcome.status, 0);
  const json document = json::parse(outcome.output);
  EXPECT_THAT(solversIn(document["skipped"]), ElementsAre("bicgstab jacobi", "gmres jacobi"));
  EXPECT_EQ(document["solves"][0]["converged"], false);
  EXPECT_EQ(document["solves"][0]["right_side"], "file");
  const std::string page = read("page.html");
  EXPECT_THAT(
      page, ContainsRegex("<tr class=\"wrong\">[^\n]*bicgstab, none[^\n]*FAILED \\(breakdown\\)"));
  EXPECT_THAT(page, ContainsRegex("<tr class=\"solved\">[^\n]*gmres, none[^\n]*class=\"stack\""));
  EXPECT_THAT(
      page,
      HasSubstr("gmres, jacobi was skipped: spgpuSolverCreate: A has a zero on the diagonal"));
  EXPECT_THAT(page, HasSubstr("<title>gmres, none</title></path>"));
  EXPECT_THAT(inFolder(solves("in")).output,
              ContainsRegex("bicgstab, none[^\n]*FAILED \\(breakdown\\)"));
  EXPECT_THAT(inFolder(solves("in --csv")).output, Not(HasSubstr("[")));
}

TEST_F(BenchOutput, ASolveThatEndsInNanIsNotCalledCorrect) {
  write("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 nan\n2 2 1\n");
  const Outcome outcome =
      inFolder(commandPath() + " bench --device host --solvers a.mtx --json 2>&-");
  EXPECT_EQ(outcome.status, 1);
  const json solves = json::parse(outcome.output)["solves"];
  ASSERT_FALSE(solves.empty());
  for (const json& solve : solves) EXPECT_EQ(solve["correct"], false);
}

TEST_F(BenchOutput, ARunOfRelease10StillGivesItsPageTableAndChart) {
  const std::filesystem::path earlier = std::filesystem::absolute("tests/release/1.0-bench.json");
  if (!exists(earlier)) GTEST_SKIP() << "this is not the project's folder";
  const Outcome outcome = inFolder(text(commandPath(), " bench --from ", earlier,
                                        " --csv --report page.html --chart chart.svg"));
  EXPECT_EQ(outcome.status, 0);
  const json document = json::parse(std::ifstream(earlier));
  EXPECT_EQ(
      std::count(outcome.output.begin(), outcome.output.end(), '\n'),
      1 + document["results"].size() + document["operations"].size() + document["solves"].size());
  EXPECT_THAT(read("page.html"), ContainsRegex("<tr class=\"solved\">[^\n]*cg, none[^\n]*>129<"));
  EXPECT_THAT(read("page.html"), HasSubstr("cuSPARSE CSR"));
  EXPECT_THAT(read("chart.svg"), HasSubstr("2.09×"));
}

}  // namespace
}  // namespace spgpu::test
