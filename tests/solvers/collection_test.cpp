// The real systems of SPGPU_TEST_DATA, against the iterations in the table of their README.
#include <fstream>
#include <regex>

#include "bench/factors.hpp"
#include "client/system.hpp"
#include "client/traits.hpp"
#include "io/reader.hpp"
#include "runtime/error.hpp"
#include "tests/support/backend.hpp"

namespace spgpu::test {
namespace {

class RealSystems : public BackendTest {
 protected:
  int64_t iterationsWith(const Csr& matrix, const char* preconditioner) {
    const client::UploadedCsr workload(queue(), matrix, matrix.type, false);
    const client::LinearSystem system(workload, client::knownRightSides(workload, 1));
    const client::OwnedSolver solver =
        client::createSolver(handle(), workload.create(handle(), "").get(),
                             text("method=", client::looksDefinite(matrix) ? "cg" : "bicgstab",
                                  " preconditioner=", preconditioner));
    EXPECT_TRUE(succeeds(system.solve(handle(), solver.get()))) << preconditioner;
    return client::summarize(solver.get(), 1).allIterations;
  }

  void expectIterations(const std::filesystem::path& file, const std::string& method,
                        double listed) {
    const Csr matrix = readMatrix(file);
    const client::UploadedCsr workload(queue(), matrix, matrix.type, false);
    const client::LinearSystem system(workload, client::knownRightSides(workload, 1));
    const client::OwnedSolver solver = client::createSolver(
        handle(), workload.create(handle(), "").get(), "preconditioner=jacobi method=" + method);
    SCOPED_TRACE(text(file.filename(), ' ', method));
    // The table counts until the plain residual is small. Uneven rows then take some more.
    int64_t firstSmall = 0;
    const auto hear = [](void* first, int64_t, int64_t iteration, double, double relative) {
      if (relative <= 1e-8 && *static_cast<int64_t*>(first) == 0)
        *static_cast<int64_t*>(first) = iteration;
      return 0;
    };
    EXPECT_TRUE(succeeds(spgpuSolverSetMonitor(solver.get(), hear, &firstSmall)));
    EXPECT_TRUE(succeeds(system.solve(handle(), solver.get())));
    EXPECT_LE(system.worstResidual(), 1.01e-8);
    EXPECT_NEAR(static_cast<double>(firstSmall), listed, (method == "cg" ? 0.1 : 0.5) * listed);
    EXPECT_LT(client::summarize(solver.get(), 1).allIterations, 2 * firstSmall);
  }
};

TEST_P(RealSystems, TakeTheListedIterations) {
  const std::filesystem::path folder = dataFolder("matrices");
  if (folder.empty()) GTEST_SKIP() << "SPGPU_TEST_DATA does not hold the folder matrices";
  const std::regex row(R"(\| (\w+) \| (\d*) \| (\d*) \| (\d*)(no)? \|)");
  const std::array methods{"cg", "bicgstab", "gmres"};
  std::ifstream readme(folder / "README.md");
  int solved = 0;
  for (std::string line; std::getline(readme, line);) {
    std::smatch cells;
    if (!std::regex_match(line, cells, row)) continue;
    for (size_t method = 0; method < methods.size(); ++method) {
      if (cells[method + 2].length() == 0) continue;
      expectIterations(folder / (cells[1].str() + ".mtx.gz"), methods[method],
                       std::stod(cells[method + 2]));
      ++solved;
    }
  }
  EXPECT_GE(solved, 17);
}

TEST_P(RealSystems, BlockCgSolvesForSolutionsThatArePowers) {
  constexpr int count = 16;
  const std::filesystem::path folder = dataFolder("matrices");
  if (folder.empty()) GTEST_SKIP() << "SPGPU_TEST_DATA does not hold the folder matrices";
  for (const char* name : {"1138_bus.mtx.gz", "Journals.mtx.gz"}) {
    const Csr matrix = readMatrix(folder / name);
    const PatternView pattern = matrix.pattern.view();
    HostArray b = HostArray::zeros(pattern.rows, count, matrix.type, "b");
    auto* elements = reinterpret_cast<double*>(b.values.data());
    for (int index = 0; index < pattern.rows * count; ++index) {
      const int row = index % pattern.rows;
      const int power = index / pattern.rows;
      for (int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
        elements[index] +=
            matrix.value(entry).real * std::pow(1.0 * pattern.columns[entry] / pattern.rows, power);
      }
    }
    const client::UploadedCsr workload(queue(), matrix, matrix.type, false);
    const client::LinearSystem system(workload, std::move(b));
    const client::OwnedMatrix stored = workload.create(handle(), "");
    EXPECT_TRUE(succeeds(system.solve(
        handle(),
        client::createSolver(handle(), stored.get(), "method=block-cg preconditioner=jacobi")
            .get())))
        << name;
    EXPECT_LE(system.worstResidual(), 1.01e-8) << name;
  }
}

TEST_P(RealSystems, MultigridSavesMostOfJacobisIterations) {
  const std::filesystem::path folder = dataFolder("matrices");
  if (folder.empty()) GTEST_SKIP() << "SPGPU_TEST_DATA does not hold the folder matrices";
  for (const std::string name : {"1138_bus", "add20", "bcsstk13", "bcsstk16", "bcsstk18",
                                 "Dubcova1", "jpwh_991", "mhd1280b"}) {
    const Csr matrix = readMatrix(folder / (name + ".mtx.gz"));
    EXPECT_LT(2 * iterationsWith(matrix, "amg"), iterationsWith(matrix, "jacobi")) << name;
  }
}

TEST_P(RealSystems, IncompleteFactorsAgreeWithTheTextbooksAndSaveIterations) {
  const std::filesystem::path folder = dataFolder("matrices");
  if (folder.empty()) GTEST_SKIP() << "SPGPU_TEST_DATA does not hold the folder matrices";
  for (const std::string name : {"1138_bus", "bcsstk13", "bcsstk16", "bcsstk18", "Dubcova1", "epb1",
                                 "jpwh_991", "mhd1280b", "Pd", "sherman5"}) {
    SCOPED_TRACE(name);
    const Csr matrix = readMatrix(folder / (name + ".mtx.gz"));
    const client::UploadedCsr workload(queue(), matrix, matrix.type, false);
    EXPECT_TRUE(bench::measureFactors(handle(), workload, "", false).correct);
    EXPECT_LT(iterationsWith(matrix, client::looksDefinite(matrix) ? "ic" : "ilu"),
              iterationsWith(matrix, "jacobi"));
  }
}

INSTANTIATE_TEST_SUITE_P(, RealSystems, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
