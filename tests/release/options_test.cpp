// The option words and defaults of each release. promises.py guards all else.
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

spgpuStatus_t createMatrix(spgpuHandle_t handle, const char* options, client::OwnedMatrix& owned) {
  const std::vector<int> indices{0, 32};
  const std::vector<double> values{1, 2};
  spgpuMatrix_t matrix = nullptr;
  const spgpuStatus_t status =
      spgpuMatrixCreateCoo(handle, &matrix, SPGPU_TYPE_DOUBLE, 33, 33, 2, SPGPU_INDEX_32,
                           indices.data(), indices.data(), values.data(), 0, options);
  owned.reset(matrix);
  return status;
}

TEST(Release10, MatricesKeepTheirOptionsAndDefaults) {
  const client::Handle handle(SPGPU_DEVICE_HOST);
  const auto factsWith = [&](const char* options) {
    client::OwnedMatrix matrix;
    client::check(createMatrix(handle, options, matrix));
    const client::MatrixFacts facts = client::factsOf(matrix.get());
    return std::tuple(facts.format, facts.reason, facts.bytes, facts.updateBytes);
  };
  for (const std::string format : {"csr", "ell", "hell", "dia", "hdia"})
    EXPECT_EQ(std::get<0>(factsWith(("format=" + format).c_str())), format);
  EXPECT_EQ(factsWith(nullptr), factsWith("format=auto"));
  EXPECT_EQ(factsWith("format=hell"), factsWith("format=hell hack=32 updatable=no storage=native"));
  for (const char* options :
       {"format=hell hack=1", "format=hell updatable=yes", "format=hell storage=fp32"})
    EXPECT_NE(factsWith("format=hell"), factsWith(options)) << options;
  EXPECT_EQ(factsWith(nullptr), factsWith("hack=1073741824"));
}

TEST(Release10, SolversKeepTheirOptionsAndDefaults) {
  const client::Handle handle(SPGPU_DEVICE_HOST);
  const Problem problem(handle, makeGrid(2), Type::realDouble);
  for (const std::string word : {"method=cg",
                                 "method=bicgstab",
                                 "method=gmres",
                                 "method=block-cg",
                                 "method=block-gmres",
                                 "preconditioner=none",
                                 "preconditioner=jacobi",
                                 "preconditioner=block-jacobi",
                                 "preconditioner=chebyshev",
                                 "rtol=0",
                                 "atol=2.5",
                                 "max-iterations=0",
                                 "max-iterations=2147483647",
                                 "restart=1",
                                 "restart=2000",
                                 "check-every=1",
                                 "check-every=2147483647",
                                 "graph=auto",
                                 "graph=no",
                                 "graph=yes"}) {
    const size_t equals = word.find('=');
    EXPECT_EQ(factOf(problem.solver(word).get(), word.substr(0, equals)), word.substr(equals + 1));
  }
  for (const char* words :
       {"jacobi-block=1 chebyshev-degree=1", "jacobi-block=32 chebyshev-degree=100"})
    EXPECT_NE(problem.solver(words), nullptr);

  for (const auto& [options, key, value] :
       {std::tuple{"", "method", "gmres"},
        {"", "preconditioner", "none"},
        {"", "rtol", "1e-8"},
        {"", "atol", "0"},
        {"", "max-iterations", "10000"},
        {"", "restart", "30"},
        {"", "check-every", "256"},
        {"", "graph", "auto"},
        {"preconditioner=block-jacobi", "jacobi-block", "4"},
        {"preconditioner=chebyshev", "chebyshev-degree", "4"}}) {
    EXPECT_EQ(factOf(problem.solver(options).get(), key), value);
  }
  EXPECT_EQ(factOf(Problem(handle, makeGrid(2), Type::realFloat).solver("").get(), "rtol"), "1e-5");
}

}  // namespace
}  // namespace spgpu::test
