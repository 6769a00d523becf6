// spgpu eigen, and bench --eigen.
#include "io/reader.hpp"
#include "tests/support/command.hpp"
#include "tests/support/eigenpairs.hpp"

namespace spgpu::test {
namespace {

using testing::HasSubstr;
using CommandEigen = CommandTest;

std::string columnOf(int rows, const char* value) {
  std::string file = text("%%MatrixMarket matrix array real general\n", rows, " 1\n");
  for (int row = 0; row < rows; ++row) file += text(value, '\n');
  return file;
}

TEST_P(CommandEigen, FindsEitherEndWithAMass) {
  const TemporaryFile mass(columnOf(400, "2"));
  const std::vector<double> expected = gridSpectrum(20, 2);
  const auto lowest = runJson("eigen poisson5:20");
  const auto highest = runJson(text("eigen poisson5:20 --count 2 --largest --mass ", mass.path()));
  EXPECT_TRUE(lowest.at("converged") && highest.at("converged"));
  ASSERT_EQ(lowest.at("values").size(), 6);
  EXPECT_NEAR(lowest.at("values")[5], expected[5], 1e-10);
  EXPECT_LE(lowest.at("residuals")[5], 1e-6);
  EXPECT_NEAR(highest.at("values")[0], expected.back() / 2, 1e-8);
  EXPECT_EQ(lowest.at("solver").at("preconditioner"), "direct");
  EXPECT_EQ(runJson("eigen poisson7:40 --count 1").at("solver").at("preconditioner"), "amg");
}

TEST_P(CommandEigen, WritesVectorsFromWhichItCanStartAgain) {
  const TemporaryFolder folder;
  const std::string modes = folder.path() / "modes.mtx";
  const std::string search = "eigen solid:6 --count 3 --preconditioner amg";
  const auto stopped = runJson(search + " --max-iterations 9 -o " + modes, 1);
  EXPECT_EQ(stopped.at("stop"), "iterations");
  EXPECT_EQ(readMatrix(modes).shape().cols, 3);
  EXPECT_LT(runJson(search + " --guess " + modes).at("iterations"),
            runJson(search).at("iterations"));
}

TEST_P(CommandEigen, IsTimedAndCheckedByBench) {
  const auto record = runJson("bench --eigen 4 poisson7:10").at("eigenproblems").at(0);
  EXPECT_TRUE(record.at("converged") && record.at("correct"));
  EXPECT_EQ(record.at("iterations"), runJson("eigen poisson7:10 --count 4").at("iterations"));
}

INSTANTIATE_TEST_SUITE_P(, CommandEigen, bothBackends, backendName);

TEST(CommandEigenUsage, NamesWhatIsWrong) {
  const TemporaryFile mass(columnOf(16, "-1"));
  for (const auto& [arguments, status, words] :
       {std::tuple{text("convection:4"), 1, "A is not symmetric"},
        {text("poisson5:4 --mass ", mass.path()), 1, "B is indefinite"},
        {text("poisson5:5 --mass ", mass.path()), 1, "must have the 25 rows"},
        {text("poisson5:4 --mass ", mass.path(), " -o ", mass.path()), 2, "would replace"},
        {"poisson5:4 --count 17", 1, "has 16 rows"},
        {"poisson5:4 --count 1-3", 2, "one count"},
        {"tall:10", 1, "must be square"},
        {"poisson5:4 --preconditioner jacobi --ilu-fill 2", 0, "--ilu-fill is ignored"}}) {
    const Outcome outcome = run("eigen --device host " + arguments + " 2>&1");
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_THAT(outcome.output, HasSubstr(words));
  }
}

}  // namespace
}  // namespace spgpu::test
