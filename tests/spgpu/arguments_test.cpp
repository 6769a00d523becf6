// Every call that is not a classic one, with each of its arguments spoilt in turn.
#include <fstream>
#include <regex>

#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

/// An argument's name, after a mark that says what would not be a fault.
struct Role {
  explicit Role(const std::string& word)
      : mayBeNull(word[0] == '?'),
        mayLieAnywhere(word[0] == '~' || mayBeNull),
        isFree(word[0] == '-'),
        name(word.substr(std::isalpha(word[0]) != 0 ? 0 : 1)) {}

  [[nodiscard]] bool is(const char* pattern) const {
    return std::regex_match(name, std::regex(pattern));
  }

  bool mayBeNull;
  bool mayLieAnywhere;
  bool isFree;
  std::string name;
};

class Arguments : public TypedTest {
 protected:
  /// The call must succeed as it is given. `names` has a word for each argument after the handle.
  template <class... Parameters, class... Given>
  void sweep(const char* call, spgpuStatus_t (*function)(Parameters...), const std::string& names,
             Given... given) {
    SCOPED_TRACE(call);
    swept.insert(call);
    const std::tuple<Parameters...> good{given...};
    EXPECT_TRUE(succeeds(std::apply(function, good)));
    std::istringstream words(names);
    sweepEach(function, good, words, std::index_sequence_for<Parameters...>());
  }

  template <class Function, class Tuple, size_t... Place>
  void sweepEach(Function function, const Tuple& good, std::istream& words,
                 std::index_sequence<Place...> /*places*/) {
    const auto sweepOne = [&](auto place) {
      std::string word;
      ASSERT_TRUE(words >> word);
      const Role role(word);
      Tuple spoilt = good;
      auto& argument = std::get<decltype(place)::value>(spoilt);
      for (const auto fault : faultsOf(role, argument)) {
        argument = fault;
        expectNamed(std::apply(function, spoilt), role.name);
      }
    };
    (sweepOne(std::integral_constant<size_t, Place>()), ...);
  }

  static void expectNamed(spgpuStatus_t status, const std::string& name) {
    EXPECT_TRUE(isRefused(status, name));
    EXPECT_THAT(spgpuErrorMessage(), testing::ContainsRegex(": (.* )?" + name + "[ :]"));
  }

  template <class T>
  std::vector<T> faultsOf(const Role& role, T /*good*/) {
    std::vector<T> faults;
    if (role.isFree) return faults;
    if constexpr (std::is_pointer_v<T>) {
      if (!role.mayBeNull) faults.push_back(nullptr);
      using Element = std::remove_cv_t<std::remove_pointer_t<T>>;
      if constexpr (std::is_same_v<T, spgpuMatrix_t> || std::is_same_v<T, spgpuSolver_t>) {
        if (!role.mayLieAnywhere && !queue().onHost()) faults.push_back(std::get<T>(strangers));
      } else if constexpr (!std::is_same_v<T, spgpuHandle_t> && !std::is_function_v<Element>) {
        if (!role.mayLieAnywhere && !queue().onHost())
          faults.push_back(reinterpret_cast<T>(onHost.data()));
      }
    } else if constexpr (std::is_integral_v<T>) {
      faults.push_back(role.is("inc.") ? 0 : -7);
      if (role.is("ld.?|z?pitch")) faults.push_back(1);
    }
    return faults;
  }

  void sweepProducts(spgpuMatrix_t A, spgpuSolver_t S);
  void sweepVectors();
  void sweepObjects(spgpuMatrix_t A, spgpuSolver_t S);
  void expectAllSwept() const;

  std::set<std::string> swept;
  std::tuple<spgpuMatrix_t, spgpuSolver_t> strangers;
  std::vector<cuDoubleComplex> onHost = std::vector<cuDoubleComplex>(16);
  spgpuHandle_t h = nullptr;
  Untyped x{}, y{}, z{}, indices{};
  static constexpr Scalar one{1};
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define SWEEP(name, ...) sweep(#name, spgpu##name, __VA_ARGS__)
#define SWEEP_TYPED(name, ...) \
  typed([&](auto calls) { this->sweep(#name, calls.name, __VA_ARGS__); })
// NOLINTEND(bugprone-macro-parentheses)

void Arguments::sweepProducts(spgpuMatrix_t A, spgpuSolver_t S) {
  SWEEP_TYPED(spmv, "handle op -alpha A x -beta y", h, 0, one, A, x, one, y);
  SWEEP_TYPED(spmm, "handle op layout count -alpha A X ldx -beta Y ldy", h, 0, 0, 2, one, A, x, 2,
              one, y, 2);
  SWEEP_TYPED(solve, "handle S count B ldb X ldx", h, S, 2, x, 2, y, 2);
  SWEEP_TYPED(solveBatch, "handle A count values ldv B ldb X ldx ?options ?results", h, A, 2, x, 2,
              x, 2, y, 2, "", nullptr);
  const char* outer = "handle m n -alpha x incx y incy A lda";
  SWEEP_TYPED(geru, outer, h, 2, 2, one, x, 1, y, 1, z, 2);
  SWEEP_TYPED(gerc, outer, h, 2, 2, one, x, 1, y, 1, z, 2);
  SWEEP_TYPED(gemv, "handle op m n -alpha A lda x incx -beta y incy", h, 0, 2, 2, one, z, 2, x, 1,
              one, y, 1);
  const char* general = "handle opA opB m n k -alpha A lda B ldb -beta C ldc";
  SWEEP_TYPED(gemm, general, h, 0, 0, 2, 2, 2, one, x, 2, y, 2, one, z, 2);
  SWEEP(GemmInt8, general, h, 0, 0, 2, 2, 2, 1, x, 2, y, 2, 1, z, 2);
  SWEEP(GemmFp16, general, h, 0, 0, 2, 2, 2, 1, x.address, 2, y.address, 2, 1, z, 2);
  SWEEP(GemmBf16, general, h, 0, 0, 2, 2, 2, 1, x.address, 2, y.address, 2, 1, z, 2);
  SWEEP_TYPED(
      csrspmv,
      "handle z y -alpha values colIndices offsetType rowOffsets rows cols nnz x -beta baseIndex",
      h, z, y, one, x, indices, 32, indices.address, 2, 2, 2, x, one, 0);
  SWEEP_TYPED(csrspmm,
              "handle count z zpitch y ypitch -alpha values colIndices offsetType rowOffsets rows "
              "cols nnz x xpitch -beta baseIndex",
              h, 2, z, 2, y, 2, one, x, indices, 32, indices.address, 2, 2, 2, x, 2, one, 0);
  SWEEP_TYPED(
      diaspmm,
      "handle count z zpitch y ypitch -alpha dM offsets dMPitch rows cols diags x xpitch -beta", h,
      2, z, 2, y, 2, one, x, indices, 2, 2, 2, 2, x, 2, one);
}

void Arguments::sweepVectors() {
  SWEEP_TYPED(dotDevice, "handle result n a b", h, z, 2, x, y);
  SWEEP_TYPED(mdotDevice, "handle results n a b count pitch", h, z, 2, x, y, 2, 2);
  SWEEP_TYPED(nrm2Device, "handle result n x", h, z, 2, x);
  SWEEP_TYPED(mnrm2Device, "handle results n x count pitch", h, z, 2, x, 2, 2);
  const std::string update =
      "handle z n -beta ?betaTop ?betaBottom y -alpha ?alphaTop ?alphaBottom x";
  SWEEP_TYPED(axpbyDevice, update, h, z, 2, one, x, x, y, one, x, x, x);
  SWEEP_TYPED(maxpbyDevice, update + " count pitch", h, z, 2, one, x, x, y, one, x, x, x, 2, 2);
  SWEEP_TYPED(rscalDevice, "handle y n divisor x", h, z, 2, y, x);
  SWEEP_TYPED(mrscalDevice, "handle y n divisor x count pitch", h, z, 2, y, x, 2, 2);
}

void Arguments::sweepObjects(spgpuMatrix_t A, spgpuSolver_t S) {
  const TemporaryFile file("");
  const auto code = static_cast<spgpuType_t>(type());
  const void* values = x.address;
  void* room = z;
  SWEEP(MatrixSetValues, "handle A ~values", h, A, values);
  SWEEP(MatrixPrepare, "handle A op layout count", h, A, 0, 0, 1);
  SWEEP(MatrixGetSize, "~A ?rows ?cols ?nnz", A, none, none, none);
  SWEEP(MatrixGetType, "~A ?type", A, none);
  SWEEP(MatrixGetFormat, "~A ?name ?reason", A, none, none);
  SWEEP(MatrixGetBytes, "~A ?matrixBytes ?transposeBytes ?updateBytes", A, none, none, none);
  SWEEP(MatrixExportCsr, "handle A offsetType ~rowOffsets indexType ~colIndices ~values baseIndex",
        h, A, 32, room, 32, room, room, 0);
  SWEEP(MatrixExportDiagonal, "handle A ~diagonal", h, A, room);
  SWEEP(MatrixWrite, "handle A ~path", h, A, file.path());
  SWEEP(ArrayWrite, "handle ~values type rows cols ld ~path", h, values, code, 2, 2, 2,
        file.path());
  SWEEP(SolverSetTolerances, "~S -rtol -atol maxIterations", S, 1, 1, 1);
  SWEEP(SolverSetPreconditioner, "~S ?apply ?data", S, nullptr, nullptr);
  SWEEP(SolverSetMonitor, "~S ?monitor ?data", S, nullptr, nullptr);
  SWEEP(SolverGetResult, "~S column ?stop ?iterations ?residual ?relativeResidual", S, 0, none,
        none, none, none);
  SWEEP(GetDeviceName, "handle ?name ?reason", h, none, none);
  SWEEP(Memcpy, "handle ~destination ~source bytes", h, room, values, 4);
  SWEEP(Synchronize, "handle", h);
  SWEEP(Free, "handle ?pointer", h, nullptr);
}

/// A failed call clears its output, so the good one's object is set aside at once.
template <auto Create, class Object, class... Rest>
spgpuStatus_t createAndDrop(spgpuHandle_t handle, Object* output, Rest... rest) {
  const spgpuStatus_t status = Create(handle, output, rest...);
  if (status != SPGPU_SUCCESS) {
    EXPECT_TRUE(output == nullptr || *output == nullptr);
    return status;
  }
  if constexpr (std::is_same_v<Object, spgpuMatrix_t>) spgpuMatrixDestroy(*output);
  if constexpr (std::is_same_v<Object, spgpuSolver_t>) spgpuSolverDestroy(*output);
  if constexpr (std::is_same_v<Object, void*>) spgpuFree(handle, *output);
  return status;
}

template <auto Create, class Object, class... Rest>
auto dropping(spgpuStatus_t (* /*signature*/)(spgpuHandle_t, Object*, Rest...)) {
  return createAndDrop<Create, Object, Rest...>;
}
#define SWEEP_CREATION(name, ...) sweep(#name, dropping<spgpu##name>(spgpu##name), __VA_ARGS__)

void Arguments::expectAllSwept() const {
  const std::set<std::string> faultless{"MatrixDestroy", "SolverDestroy", "ReportFailure", "ger"};
  const std::regex declaration(
      "spgpuStatus_t spgpu(?:[SDCZ](?=[a-z])(?!olver|ynchronize))?(\\w+)\\(.*");
  for (const char* header : {"spgpu/spgpu.h", "spgpu/arrays.h", "spgpu/dense.h"}) {
    std::ifstream lines(header);
    std::smatch found;
    for (std::string line; std::getline(lines, line);) {
      if (!std::regex_match(line, found, declaration)) continue;
      EXPECT_EQ(swept.count(found[1]) + faultless.count(found[1]), 1) << line;
    }
  }
}

TEST_P(Arguments, EachFaultIsNamed) {
  const client::Handle host(SPGPU_DEVICE_HOST);
  const Problem stranger(host, makeDiagonal({1, 1}), type());
  const client::OwnedSolver strangeSolver = stranger.solver("");
  strangers = {stranger.matrix(), strangeSolver.get()};
  const Problem problem(handle(), makeDiagonal({1, 1}), type());
  const client::OwnedSolver solver = problem.solver("");
  const std::array blocks{place(Numbers(16, 1)), place(Numbers(16, 1)), place(Numbers(16, 1))};
  const auto numbers = upload(queue(), std::vector{0, 1, 2});
  h = handle();
  std::tie(x.address, y.address, z.address) =
      std::tuple(blocks[0].data(), blocks[1].data(), blocks[2].data());
  indices.address = numbers.data();
  sweepProducts(problem.matrix(), solver.get());
  sweepVectors();
  sweepObjects(problem.matrix(), solver.get());

  const TemporaryFile file("%%MatrixMarket matrix array real general\n1 1\n1\n");
  const auto code = static_cast<spgpuType_t>(type());
  spgpuMatrix_t A = nullptr;
  spgpuSolver_t S = nullptr;
  void* memory = nullptr;
  const spgpuSolverApply_t apply = [](void*, spgpuHandle_t, int64_t, const void*, int64_t, void*,
                                      int64_t) { return 0; };
  SWEEP_CREATION(MatrixCreateCsr,
                 "handle ~A type rows cols nnz offsetType ~rowOffsets indexType ~colIndices "
                 "~values baseIndex ?options",
                 h, &A, code, 2, 2, 2, 32, indices.address, 32, indices.address, x.address, 0, "");
  SWEEP_CREATION(
      MatrixCreateCoo,
      "handle ~A type rows cols nnz indexType ~rowIndices ~colIndices ~values baseIndex ?options",
      h, &A, code, 2, 2, 2, 32, indices.address, indices.address, x.address, 0, "");
  SWEEP_CREATION(MatrixRead, "handle ~A type ~path ?options", h, &A, code, file.path(), "");
  SWEEP_CREATION(ArrayRead, "handle ~values type ?rows ?cols ~path", h, &memory, code, none, none,
                 file.path());
  SWEEP_CREATION(Malloc, "handle ~pointer bytes", h, &memory, 8);
  SWEEP_CREATION(SolverCreate, "handle ~S A ?options", h, &S, problem.matrix(), "");
  SWEEP_CREATION(SolverCreateMatrixFree, "handle ~S type rows ~apply ?data ?options", h, &S, code,
                 2, apply, nullptr, "");
  expectAllSwept();
}

TEST_P(Arguments, AnotherTypesCallIsRefused) {
  const Problem other(handle(), makeDiagonal({1}),
                      type() == Type::realFloat ? Type::complexFloat : Type::realFloat);
  const Columns input = place({1});
  const Columns output = place({1});
  typed([&](auto calls) {
    EXPECT_TRUE(
        isRefused(calls.spmv(handle(), 0, one, other.matrix(), input, one, output), "A holds"));
    EXPECT_TRUE(isRefused(
        calls.spmm(handle(), 0, 0, 1, one, other.matrix(), input, 1, one, output, 1), "A holds"));
    EXPECT_TRUE(isRefused(calls.solve(handle(), other.solver("").get(), 1, input, 1, output, 1),
                          "S is for"));
  });
}

INSTANTIATE_TEST_SUITE_P(, Arguments, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
