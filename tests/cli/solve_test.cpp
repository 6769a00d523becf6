// spgpu solve, as a user without any options runs it, and with its flags.
#include <fstream>
#include <set>

#include "io/array.hpp"
#include "io/reader.hpp"
#include "tests/support/command.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

using testing::HasSubstr;
using CommandSolve = CommandTest;

std::string column(const std::vector<double>& numbers) {
  std::string file = text("%%MatrixMarket matrix array real general\n", numbers.size(), " 1\n");
  for (const double number : numbers) file += text(number, '\n');
  return file;
}

Numbers readColumn(const std::filesystem::path& path) {
  const HostArray block = HostArray::of(readMatrix(path), Type::realDouble);
  return tabulate(block.rows, [&](size_t row) { return block[static_cast<int64_t>(row)].real; });
}

TEST_P(CommandSolve, ShowsThePhasesOnRequest) {
  const std::string solve = "solve poisson7:10 --preconditioner amg";
  EXPECT_THAT(run(solve).output, Not(HasSubstr("galerkin")));
  EXPECT_THAT(run(solve + " --phases").output,
              testing::ContainsRegex("\n  matrix +[0-9.]+ ms\n.*\n  galerkin +[0-9.]+ ms\n"));
}

TEST_P(CommandSolve, ShowsTheFactorAndItsProgress) {
  const std::string solve = "solve poisson7:10 --preconditioner direct";
  const nlohmann::json document = runJson(solve);
  EXPECT_EQ(document["iterations"], 1);
  EXPECT_EQ(document["solver"]["inertia"], "1000,0,0");
  // On the host, a matrix this small is not worth dissecting.
  const char* order = GetParam() == Backend::gpu ? "dissection" : "minimum-degree";
  EXPECT_THAT(run(solve).output, HasSubstr(text("Factor: cholesky, ordered by ", order, "; ")));
  EXPECT_THAT(run(solve + " --direct-ordering dissection").output,
              HasSubstr("Factor: cholesky, ordered by dissection; "));
  if (runInShell("command -v script").status != 0)
    GTEST_SKIP() << "there is no script, to be a terminal";
  EXPECT_THAT(
      runInShell(text("script -qec '", commandPath(), ' ', solve, "' /dev/null </dev/null")).output,
      testing::ContainsRegex("setting up: ordering.*setting up: factorisation"));
}

TEST_P(CommandSolve, ShowsFactorsThatHaveNoInertia) {
  const auto shown = run("solve convection:6 --preconditioner direct");
  EXPECT_EQ(shown.status, 0);
  EXPECT_THAT(shown.output, testing::ContainsRegex("Factor: lu, .*\n  log-determinant "));
}

TEST_P(CommandSolve, ShowsMultigridsLevelsAndTakesHints) {
  const std::string solve = "solve --preconditioner amg --method cg ";
  const nlohmann::json facts = runJson(solve + "solid:6")["solver"];
  EXPECT_EQ(facts["near_null_vectors"], 6);
  EXPECT_EQ(facts["level_rows"][0], 540);
  EXPECT_EQ(facts["level_rows"].size(), facts["levels"]);
  EXPECT_THAT(run(solve + "poisson7:10").output,
              testing::ContainsRegex(
                  "Multigrid: classical; .*operator complexity .*\n +0 +1,000 +6,400\n"));

  const TemporaryFile points("%%MatrixMarket matrix array real general\n2 2\n0\n1\n0\n0\n");
  const TemporaryFile vector("%%MatrixMarket matrix array real general\n4 1\n1\n2\n3\n4\n");
  EXPECT_EQ(runJson(text(solve, "poisson5:2 --coordinates ",
                         points.path()))["solver"]["near_null_vectors"],
            3);
  EXPECT_EQ(
      runJson(text(solve, "poisson5:2 --near-null-space ", vector.path()))["solver"]["coarsening"],
      "aggregation");
  EXPECT_THAT(run(text(solve, "poisson5:3 2>&1 --coordinates ", points.path())).output,
              HasSubstr("coordinates of 2 nodes, but A has 9 rows"));
  EXPECT_THAT(run(text(solve, "poisson5:3 2>&1 --near-null-space ", vector.path())).output,
              HasSubstr("has 4 rows, but"));
  EXPECT_THAT(run(solve + "poisson5:3 --coordinates poisson5:3 2>&1").output,
              HasSubstr("1 to 3 columns"));
}

TEST_P(CommandSolve, WritesTheSolutionAndItsHistory) {
  const TemporaryFile matrix(
      "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 2\n2 1 1\n2 2 2\n");
  const TemporaryFile b("%%MatrixMarket matrix array real general\n2 1\n6\n6\n");
  const std::string system = text("solve ", matrix.path(), ' ', b.path());
  const TemporaryFolder folder;
  const nlohmann::json report = runJson(text(system, " -o ", folder.path() / "x.mtx"));
  EXPECT_EQ(report["converged"], true);
  EXPECT_EQ(report["iterations"], 1);
  EXPECT_LE(report["residual"], 1e-15);
  EXPECT_EQ(report["method"], "refinement");
  EXPECT_EQ(report["preconditioner"], "direct");
  const nlohmann::json product =
      runJson(text("multiply ", matrix.path(), ' ', folder.path() / "x.mtx"));
  EXPECT_NEAR(product["values"][1].get<double>(), 6, 1e-14);
  EXPECT_THAT(run(system + " --history - 2>/dev/null").output,
              testing::StartsWith("column,iteration,residual\n0,0,1\n0,1,"));
}

TEST_P(CommandSolve, TakesAnArchivesRightSidesUnlessToldOtherwise) {
  const TemporaryFolder folder;
  std::filesystem::create_directory(folder.path() / "m");
  std::ofstream(folder.path() / "m/m.mtx") << "%%MatrixMarket matrix array real general\n1 1\n2\n";
  std::ofstream(folder.path() / "m/m_b.mtx")
      << "%%MatrixMarket matrix array real general\n1 2\n6\n8\n";
  const std::filesystem::path archive = folder.path() / "m.tar.gz";
  ASSERT_EQ(runInShell(text("tar -czf ", archive, " -C ", folder.path(), " m")).status, 0);
  EXPECT_THAT(run(text("solve - --preconditioner jacobi -o - 2>/dev/null <", archive)).output,
              testing::EndsWith("\n1 2\n3\n4\n"));
  EXPECT_EQ(runJson(text("solve ", archive))["right_sides"], "archive");
  EXPECT_EQ(runJson(text("solve --columns 3 ", archive))["columns"], 3);
  EXPECT_EQ(runJson(text("solve ", archive, " stencil5:1"))["columns"], 1);
}

TEST(CommandLine, SolveSaysWhyItFailed) {
  const Outcome cut =
      run("solve stencil5:30:spd --preconditioner jacobi --max-iterations 2 --json 2>/dev/null");
  EXPECT_EQ(cut.status, 1);
  EXPECT_EQ(nlohmann::json::parse(cut.output)["converged"], false);
  EXPECT_EQ(nlohmann::json::parse(cut.output)["stop"], "iterations");
  for (const auto& [arguments, status, words] :
       {std::tuple{"stencil5:9 --method cg --preconditioner none", 1, "CG needs it to be definite"},
        {"stencil5:9:spd stencil5:2", 1, "has 4 rows, but"},
        {"stencil5:9:spd -o /no/such/folder/x.mtx", 1, "/no/such/folder/x.mtx"},
        {"stencil5:9 --method lu", 2, "known are cg, bicgstab"},
        {"stencil5:9 --rtol small", 2, "--rtol"},
        {"stencil5:9 --columns 0", 2, "--columns"},
        {"stencil5:9 -o - --json", 2, "standard output"}}) {
    const Outcome outcome = run(text("solve ", arguments, " 2>&1"));
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_THAT(outcome.output, HasSubstr(words));
  }
}

TEST_P(CommandSolve, SaysWhatItChoseAndWhy) {
  const nlohmann::json easy = runJson("solve poisson7:32 --columns 3 --type z");
  EXPECT_EQ(easy["method"], "cg");
  EXPECT_THAT(easy["preconditioner"].get<std::string>(), testing::AnyOf("jacobi", "ic"));
  EXPECT_EQ(easy["results"].size(), 3);
  EXPECT_THAT(
      run("solve poisson5:10").output,
      HasSubstr("Chosen: refinement with direct. A is Hermitian, with a positive diagonal."));
}

TEST_P(CommandSolve, TakesAGuessANullSpaceAndConstraints) {
  const TemporaryFile springs(
      "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 1\n2 1 -1\n2 2 1\n");
  const TemporaryFile ones(column({1, 1}));
  const TemporaryFile last(column({0, 1}));
  const std::string singular = text("solve 2>/dev/null ", springs.path(), ' ', last.path());
  EXPECT_EQ(runJson(singular, 1)["stop"], "inconsistent");
  const nlohmann::json projected = runJson(text(singular, " --null-space ", ones.path()));
  EXPECT_NEAR(projected["solver"]["inconsistency"].get<double>(), std::sqrt(0.5), 1e-5);

  const TemporaryFile matrix("%%MatrixMarket matrix array real general\n2 2\n2\n1\n1\n1\n");
  const std::string system = text("solve ", matrix.path(), ' ', ones.path());
  EXPECT_EQ(runJson(text(system, " --guess ", last.path()))["iterations"], 0);
  EXPECT_EQ(runJson(text(system, " --preconditioner schur --constraint-rows ",
                         last.path()))["solver"]["constraint_rows"],
            1);
  EXPECT_THAT(run(text("solve poisson5:3 2>&1 --guess ", ones.path())).output,
              HasSubstr("has 2 rows, but"));
}

TEST_P(CommandSolve, FlagsWhatDoesNotApply) {
  const nlohmann::json report = runJson(
      "solve poisson5:4 --method cg --restart 5 --preconditioner jacobi --ilu-fill 1 2>/dev/null");
  EXPECT_THAT(
      report["warnings"].get<std::vector<std::string>>(),
      testing::ElementsAre(HasSubstr("--restart is ignored"), HasSubstr("--ilu-fill is ignored")));
  EXPECT_THAT(run("solve poisson5:4 --options storage=fp32").output,
              HasSubstr("residual of the rounded matrix"));
}

TEST_P(CommandSolve, TakesTheFilesThatUsersHave) {
  const std::filesystem::path folder = dataFolder("file-cases");
  if (folder.empty()) GTEST_SKIP() << "SPGPU_TEST_DATA does not hold the folder file-cases";
  const TemporaryFolder work;
  const std::filesystem::path x = work.path() / "x.mtx";
  const TemporaryFile expected("%%MatrixMarket matrix array real general\n3 1\n1\n2\n3\n");
  const auto expectSolved = [&](const std::string& files) {
    EXPECT_EQ(runJson(text("solve -o ", x, ' ', files))["right_sides"], "file") << files;
    EXPECT_LT(distance(readColumn(x), readColumn(expected.path())), 1e-6) << files;
  };
  for (const std::filesystem::path& b : std::filesystem::directory_iterator(folder)) {
    if (b.filename().string().rfind("b_", 0) == 0) expectSolved(text(folder / "A.mtx", ' ', b));
  }
  expectSolved(text(folder / "A_harwell_boeing.rua", ' ', folder / "b_plain.txt"));
  const TemporaryFile system(text(std::ifstream(folder / "A_petsc.bin").rdbuf(),
                                  std::ifstream(folder / "b_petsc.bin").rdbuf()));
  expectSolved(system.path());
}

TEST_P(CommandSolve, GetsTheSystemsRightThatUsersReported) {
  const std::filesystem::path folder = dataFolder("solver-cases");
  if (folder.empty()) GTEST_SKIP() << "SPGPU_TEST_DATA does not hold the folder solver-cases";
  const TemporaryFolder work;
  const std::filesystem::path x = work.path() / "x.mtx";
  const auto solve = [&](const std::string& name, int status, double accuracy,
                         const char* flags = "") {
    nlohmann::json report = runJson(text("solve 2>/dev/null -o ", x, ' ', folder / (name + ".mtx"),
                                         ' ', folder / (name + "_b.mtx"), flags),
                                    status);
    EXPECT_LT(distance(readColumn(x), readColumn(folder / (name + "_x.mtx"))), accuracy) << name;
    return report;
  };
  for (const char* name :
       {"penalty_1d", "sym_indef_2x2", "swap", "saddle_constraint_rhs", "upwind_diff_100"})
    solve(name, 0, 1e-6);
  for (const char* name : {"negative_definite", "symmetric_but_for_rounding"})
    EXPECT_EQ(solve(name, 0, 1e-6)["solver"]["factor_kind"], "cholesky");
  const nlohmann::json neumann = solve("neumann_6digits", 1, 1e-4);
  EXPECT_LT(neumann["residual"], 7.1e-7);
  EXPECT_EQ(neumann["stop"], "inconsistent");
  EXPECT_EQ(solve("empty_column", 1, 1e-4)["stop"], "inconsistent");
  for (const char* flags : {" --method cg", " --method gmres --preconditioner none"})
    solve("penalty_1d", 0, 1e-6, flags);
}

TEST_P(CommandSolve, CallsNoWrongSolutionOfAnIllConditionedSystemConverged) {
  const std::filesystem::path folder = dataFolder("fault-cases");
  if (folder.empty()) GTEST_SKIP() << "SPGPU_TEST_DATA does not hold the folder fault-cases";
  const TemporaryFolder work;
  const std::filesystem::path x = work.path() / "x.mtx";
  for (const auto& [name, ending] :
       {std::pair<std::string, const char*>{"lsq_weighted_rows", ".mtx"},
        {"illcond_cryg2500", ".mtx.gz"}}) {
    runJson(text("solve -o ", x, ' ', folder / (name + ending), ' ', folder / (name + "_b.mtx")));
    EXPECT_LT(distance(readColumn(x), readColumn(folder / (name + "_x.mtx"))), 1e-5) << name;
  }
}

TEST_P(CommandSolve, CallsAnAccurateSolutionAtTheFloorConverged) {
  std::string lines;
  for (int row = 0; row < 10000; ++row) lines += "1\n";
  const TemporaryFile ones(lines);
  const std::string system = text("solve --type s poisson5:100 ", ones.path());
  const nlohmann::json report = runJson(system);
  EXPECT_EQ(report["stop"], "rounding");
  EXPECT_EQ(report["converged"], true);
  EXPECT_LT(report["solver"]["error_estimate"], 1e-4);
  EXPECT_THAT(run(system).output, HasSubstr("The relative error of X is about"));
  EXPECT_EQ(runJson(system + " --rtol 1e-5 2>/dev/null", 1)["converged"], false);
}

TEST_P(CommandSolve, SolvesEveryRealMatrixThatIsNotSingular) {
  const std::filesystem::path folder = dataFolder("matrices");
  if (folder.empty()) GTEST_SKIP() << "SPGPU_TEST_DATA does not hold the folder matrices";
  const std::set<std::string> singular{"dblp-2010.mtx.gz", "rajat01.mtx.gz", "usroads.mtx.gz"};
  for (const Record& record : readTable(folder / "index.tsv")) {
    const std::string& file = record.at("file");
    if (singular.count(file) > 0) continue;
    const nlohmann::json report = runJson(text("solve ", folder / file));
    EXPECT_LE(report["residual"], 1e-8) << file;
    EXPECT_EQ(report["method"] == "lsqr", record.at("rows") != record.at("cols")) << file;
  }
}

INSTANTIATE_TEST_SUITE_P(, CommandSolve, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
