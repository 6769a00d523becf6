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
    EXPECT_EQ(factOf(problem.solver("method=gmres " + word).get(), word.substr(0, equals)),
              word.substr(equals + 1));
  }
  for (const char* words :
       {"jacobi-block=1 chebyshev-degree=1", "jacobi-block=32 chebyshev-degree=100"})
    EXPECT_NE(problem.solver(words), nullptr);

  for (const auto& [options, key, value] :
       {std::tuple{"preconditioner=none", "method", "gmres"},
        {"method=gmres", "preconditioner", "none"},
        {"", "rtol", "1e-8"},
        {"", "atol", "0"},
        {"", "max-iterations", "10000"},
        {"method=gmres", "restart", "30"},
        {"", "check-every", "256"},
        {"", "graph", "auto"},
        {"preconditioner=block-jacobi", "jacobi-block", "4"},
        {"preconditioner=chebyshev", "chebyshev-degree", "4"}}) {
    EXPECT_EQ(factOf(problem.solver(options).get(), key), value);
  }
  EXPECT_EQ(factOf(Problem(handle, makeGrid(2), Type::realFloat).solver("").get(), "rtol"), "1e-5");
}

TEST(Release11, MatricesKeepTheirOptionsAndDefaults) {
  const client::Handle handle(SPGPU_DEVICE_HOST);
  const auto bytesWith = [&](const char* options) {
    client::OwnedMatrix matrix;
    client::check(createMatrix(handle, options, matrix));
    return client::factsOf(matrix.get()).bytes;
  };
  EXPECT_EQ(bytesWith(nullptr), bytesWith("symmetry=unknown compression=auto"));
  for (const char* options : {"symmetry=symmetric", "symmetry=hermitian", "compression=none"})
    EXPECT_GT(bytesWith(options), 0) << options;
}

/// An option that applies beside `context`. The first of its values is its default.
struct Promise {
  std::string context;
  std::string key;
  std::vector<std::string> values;
};

/// `create` makes an object from options.
template <class Create>
void expectKept(const Promise& promise, const Create& create) {
  SCOPED_TRACE(promise.key);
  EXPECT_EQ(factOf(create(promise.context).get(), promise.key), promise.values.front());
  for (const std::string& value : promise.values) {
    const std::string options = text(promise.context, ' ', promise.key, '=', value);
    EXPECT_EQ(factOf(create(options).get(), promise.key), value);
  }
}

TEST(Release11, SolversKeepTheirOptionsAndDefaults) {
  const client::Handle handle(SPGPU_DEVICE_HOST);
  const Problem grid(handle, makeGrid(2), Type::realDouble);
  const auto create = [&](const std::string& options) { return grid.solver(options); };
  const std::string amg = "preconditioner=amg";
  for (const Promise& promise :
       {Promise{"preconditioner=none", "method", {"gmres", "minres", "fgmres", "lsqr"}},
        {"method=gmres", "preconditioner", {"none", "amg", "ilu", "ic"}},
        {"method=lsqr", "lsqr-damping", {"0", "2.5"}},
        {amg, "amg-coarsening", {"auto", "classical", "aggregation"}},
        {amg, "amg-block", {"0", "2"}},
        {amg, "amg-smoother", {"jacobi", "ilu"}},
        {amg, "amg-sweeps", {"0", "8"}},
        {amg, "amg-storage", {"auto", "native"}},
        {amg, "amg-reuse", {"yes", "no"}},
        {amg, "refresh", {"auto", "manual"}},
        {"preconditioner=ilu", "ilu-fill", {"0", "1000"}},
        {"preconditioner=ic", "ilu-sweeps", {"0", "1000"}}}) {
    expectKept(promise, create);
  }
  for (const std::string& options : {automatic, std::string("amg-block=32")})
    EXPECT_NE(create(options), nullptr);

  const Problem stokes(handle, makeStokes(4), Type::realDouble);
  expectKept({"preconditioner=schur", "schur-form", {"auto", "diagonal", "triangular"}},
             [&](const std::string& options) { return stokes.solver(options); });
}

TEST(Release11, EigensolversKeepTheirOptionsAndDefaults) {
  const client::Handle handle(SPGPU_DEVICE_HOST);
  for (const Type type : {Type::realDouble, Type::realFloat}) {
    const Problem grid(handle, makeGrid(2), type);
    for (const Promise& promise : {Promise{"", "which", {"smallest", "largest"}},
                                   {"", "rtol", {type == Type::realFloat ? "1e-4" : "1e-6", "0"}},
                                   {"", "atol", {"0", "2.5"}},
                                   {"", "max-iterations", {"10000", "0", "2147483647"}}}) {
      expectKept(promise, [&](const std::string& options) {
        return client::createEigensolver(handle, grid.matrix(), nullptr, options);
      });
    }
  }
}

}  // namespace
}  // namespace spgpu::test
