// <spgpu/spgpu.hpp>. It shares names with the library's own classes, so no other header of ours is
// here.
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <spgpu/spgpu.hpp>

#if defined(__host) || defined(__device) || defined(cuFloatComplex_isZero)
#error "spGPU's macros have reached a program that did not ask for them"
#endif

namespace {

using testing::HasSubstr;
using testing::Property;
using testing::Throws;
using testing::ThrowsMessage;

template <class T>
class CppHeader : public testing::Test {
 protected:
  using Values = std::vector<T>;

  /// i, or for a real type 1.
  static T unit() {
    if constexpr (std::is_floating_point_v<T>) {
      return 1;
    } else {
      return {0, 1};
    }
  }

  /// [2 u; 0 4]
  [[nodiscard]] spgpu::Matrix<T> makeMatrix() const {
    const std::vector<int64_t> offsets{0, 2, 3};
    const std::vector columns{0, 1, 1};
    const Values values{2, unit(), 4};
    return spgpu::Matrix<T>::fromCsr(handle, 2, 2, 3, offsets.data(), columns.data(),
                                     values.data());
  }

  spgpu::Handle handle;
};

template <class T>
spgpu::Apply<T> productWith(const spgpu::Handle& handle, const spgpu::Matrix<T>& A) {
  return [&](int64_t count, const T* X, int64_t ldx, T* Y, int64_t ldy) {
    spgpu::spmm(handle, SPGPU_OP_N, SPGPU_COL_MAJOR, count, 1, A, X, ldx, 0, Y, ldy);
  };
}

using ValueTypes = testing::Types<float, double, std::complex<float>, std::complex<double>>;
TYPED_TEST_SUITE(CppHeader, ValueTypes, );

TYPED_TEST(CppHeader, MultipliesAndSolves) {
  using T = TypeParam;
  const spgpu::Handle& handle = this->handle;
  const T u = this->unit();
  const spgpu::Matrix<T> A = this->makeMatrix();
  spgpu::Array<T> x(handle, std::vector<T>{1, 2});
  spgpu::Array<T> y(handle, 2);
  spgpu::spmv(handle, SPGPU_OP_N, u, A, x, 0, y);
  EXPECT_EQ(y.download(), (std::vector<T>{u * T(2) * (T(1) + u), u * T(8)}));
  spgpu::spmv(handle, SPGPU_OP_T, 1, A, x.data(), 0, y.data());
  EXPECT_EQ(y.download(), (std::vector<T>{2, u + T(8)}));

  spgpu::Solver<T> solver(handle, A);
  EXPECT_EQ(solver.solve(handle, x, y).stop, SPGPU_STOP_CONVERGED);
  EXPECT_LT(std::abs(y.download()[1] - T(0.5)), 1e-4);
  spgpu::Array<T> z(handle, {0, 0});
  EXPECT_EQ(solver.solve(handle, SPGPU_OP_T, x, z).stop, SPGPU_STOP_CONVERGED);
  EXPECT_LT(std::abs(z.download()[1] - (T(0.5) - u / T(8))), 1e-4);
  solver.setTolerances(0, 0, 0);
  EXPECT_THAT([&] { solver.solve(handle, y, x); },
              Throws<spgpu::Error>(Property(&spgpu::Error::status, SPGPU_NOT_CONVERGED)));
  EXPECT_EQ(solver.result().stop, SPGPU_STOP_ITERATIONS);
}

TYPED_TEST(CppHeader, HasTheDenseProducts) {
  using T = TypeParam;
  const spgpu::Handle& handle = this->handle;
  const T u = this->unit();
  const spgpu::Array<T> x(handle, std::vector<T>{u});
  spgpu::Array<T> sums(handle, std::vector<T>(4));
  spgpu::geru(handle, 1, 1, 2, x.data(), 1, x.data(), 1, sums.data(), 1);
  spgpu::gerc(handle, 1, 1, 3, x.data(), 1, x.data(), 1, sums.data() + 1, 1);
  spgpu::gemv(handle, SPGPU_OP_C, 1, 1, 4, x.data(), 1, x.data(), 1, 0, sums.data() + 2, 1);
  spgpu::gemm(handle, SPGPU_OP_N, SPGPU_OP_T, 1, 1, 1, 5, x.data(), 1, x.data(), 1, 0,
              sums.data() + 3, 1);
  EXPECT_EQ(sums.download(), (std::vector<T>{T(2) * u * u, 3, 4, T(5) * u * u}));
}

TYPED_TEST(CppHeader, OwnsItsObjectsAndThrowsTheLibrarysWords) {
  using T = TypeParam;
  const spgpu::Handle& handle = this->handle;
  const std::vector indices{1, 1};
  const std::vector<T> values{1, 2};
  auto first = spgpu::Matrix<T>::fromCoo(handle, 1, 3, 2, indices.data(), indices.data(),
                                         values.data(), 1, "format=ell updatable=yes");
  spgpu::Matrix<T> A = std::move(first);
  A.setValues(handle, std::vector<T>{3, 4}.data());
  const std::string path = testing::TempDir() + "spgpu-" + std::to_string(getpid()) + ".mtx";
  A.write(handle, path);
  EXPECT_EQ(A.format(), "ell");
  A = spgpu::Matrix<T>::read(handle, path);
  std::remove(path.c_str());
  EXPECT_EQ(std::tuple(A.rows(), A.cols(), A.nnz()), std::tuple(1, 3, 1));

  const spgpu::Array<T> x(spgpu::Handle(), std::vector<T>{1, 1, 1});
  spgpu::Array<T> y(handle, 1);
  spgpu::spmv(handle, SPGPU_OP_N, 1, A, x, 0, y);
  EXPECT_EQ(y.download()[0], T(7));
  EXPECT_THAT([&] { spgpu::spmv(handle, SPGPU_OP_T, 1, A, x, 0, y); },
              ThrowsMessage<spgpu::Error>(HasSubstr("spgpu::spmv: x has 3 elements, but needs 1")));
  EXPECT_THROW(spgpu::Array<T>(handle, INT64_MAX / 2), spgpu::Error);
  EXPECT_THROW(spgpu::Handle(4096), spgpu::Error);
}

TYPED_TEST(CppHeader, SolvesOblongSingularAndConstrainedSystems) {
  using T = TypeParam;
  const spgpu::Handle& handle = this->handle;
  const auto create = [&](int cols, const std::vector<T>& values) {
    const std::vector<int> rows{0, 1, 0, 1};
    const std::vector<int> columns{0, 0, 1, 1};
    return spgpu::Matrix<T>::fromCoo(handle, 2, cols, 2 * cols, rows.data(), columns.data(),
                                     values.data());
  };
  const spgpu::Array<T> b(handle, {1, 3});
  spgpu::Array<T> mean(handle, {0});
  spgpu::Solver(handle, create(1, {1, 1}), "method=auto").solve(handle, b, mean);
  EXPECT_LT(std::abs(mean.download()[0] - T(2)), 1e-5);

  spgpu::Array<T> x(handle, {0, 0});
  spgpu::Matrix<T> spring = create(2, {1, -1, -1, 1});
  const std::vector<T> ones{1, 1};
  spring.setNullSpace(handle, SPGPU_COL_MAJOR, 1, ones.data(), 2);
  spgpu::Solver(handle, spring, "method=cg").solve(handle, b, x);
  EXPECT_LT(std::abs(x.download()[1] - T(0.5)), 1e-5);

  spgpu::Matrix<T> saddle = create(2, {2, 1, 1, 1});
  const int last = 1;
  saddle.setConstraintRows(handle, 1, &last);
  EXPECT_EQ(spgpu::Preconditioner(handle, saddle, "preconditioner=schur")
                .describe()
                .at("constraint-rows"),
            "1");
}

TYPED_TEST(CppHeader, AppliesAPreconditionerAndGivesItToASolver) {
  using T = TypeParam;
  const spgpu::Handle& handle = this->handle;
  const spgpu::Matrix<T> A = this->makeMatrix();
  spgpu::Preconditioner M(handle, A, "preconditioner=block-jacobi jacobi-block=2");
  M.refresh(handle);
  const spgpu::Array<T> b(handle, {T(2) + this->unit(), 4});
  spgpu::Array<T> x(handle, {0, 0});
  spgpu::Solver solver(handle, A, "method=gmres");
  solver.usePreconditioner(M);
  solver.refresh(handle);
  EXPECT_EQ(solver.solve(handle, b, x).iterations, 1);
  EXPECT_EQ(solver.describe().at("method"), "gmres");
  EXPECT_EQ(M.describe().at("builds"), "3");
  solver.usePreconditioner(nullptr);
  EXPECT_EQ(solver.describe().at("preconditioner"), "none");
  spgpu::precondition(handle, M, SPGPU_OP_N, b, x);
  EXPECT_EQ(x.download(), (std::vector<T>{1, 1}));
  spgpu::Array<T> tooShort(handle, 1);
  EXPECT_THROW(spgpu::precondition(handle, M, SPGPU_OP_N, b, tooShort), spgpu::Error);
}

TYPED_TEST(CppHeader, ComputesMatricesAndPassesHints) {
  using T = TypeParam;
  const spgpu::Handle& handle = this->handle;
  const T u = this->unit();
  const auto secondColumnOf = [&](const spgpu::Matrix<T>& C) {
    spgpu::Array<T> y(handle, 2);
    spgpu::spmv(handle, SPGPU_OP_N, 1, C, spgpu::Array<T>(handle, {0, 1}), 0, y);
    return y.download();
  };
  auto A = spgpu::matrixTranspose(handle, SPGPU_OP_N, this->makeMatrix(), "updatable=yes");
  auto square = spgpu::matrixMultiply(handle, SPGPU_OP_N, A, SPGPU_OP_N, A, "updatable=yes");
  EXPECT_EQ(secondColumnOf(square), (std::vector<T>{T{6} * u, 16}));
  EXPECT_EQ(secondColumnOf(spgpu::matrixAdd(handle, u, SPGPU_OP_N, A, 2, SPGPU_OP_T, A)),
            (std::vector<T>{u * u, T{4} * u + T{8}}));
  const std::vector<T> values{1, 1, 2};
  A.setValues(handle, values.data());
  square.recompute(handle);
  EXPECT_EQ(secondColumnOf(square), (std::vector<T>{3, 4}));

  const auto vectors = [&] {
    return spgpu::Preconditioner<T>(handle, A, "preconditioner=amg")
        .describe()
        .at("near-null-vectors");
  };
  const std::vector<double> point{1, 2};
  A.setCoordinates(handle, SPGPU_ROW_MAJOR, 1, 2, point.data(), 2);
  EXPECT_EQ(vectors(), "3");
  A.setNearNullSpace(handle, SPGPU_COL_MAJOR, 1, values.data(), 2);
  EXPECT_EQ(vectors(), "1");
}

TYPED_TEST(CppHeader, SolvesWithATriangle) {
  using T = TypeParam;
  const spgpu::Handle& handle = this->handle;
  const spgpu::Matrix<T> A = this->makeMatrix();
  spgpu::Array<T> x(handle, {0, 4});
  spgpu::spsv(handle, SPGPU_OP_N, SPGPU_UPPER, SPGPU_DIAGONAL_STORED, 2, A, x, x);
  EXPECT_EQ(x.download(), (std::vector<T>{-this->unit(), 2}));
  spgpu::spsm(handle, SPGPU_OP_N, SPGPU_LOWER, SPGPU_DIAGONAL_UNIT, 1, 3, A, x.data(), 2, x.data(),
              2);
  EXPECT_EQ(x.download()[1], T{6});
  spgpu::Array<T> tooShort(handle, 1);
  EXPECT_THROW(
      spgpu::spsv(handle, SPGPU_OP_N, SPGPU_UPPER, SPGPU_DIAGONAL_STORED, 1, A, x, tooShort),
      spgpu::Error);
}

TYPED_TEST(CppHeader, SolvesABatchWithoutThrowingForOneSystem) {
  using T = TypeParam;
  const spgpu::Handle& handle = this->handle;
  const std::vector<int64_t> offsets{0, 2, 3};
  const std::vector columns{0, 1, 1};
  const std::vector<T> all{2, this->unit(), 4, 1, 1, 0};
  const auto A = spgpu::Matrix<T>::fromCsr(handle, 2, 2, 3, offsets.data(), columns.data(),
                                           all.data(), 0, "updatable=yes");
  const spgpu::Array<T> values(handle, all);
  const spgpu::Array<T> B(handle, {0, 8, 1, 1});
  spgpu::Array<T> X(handle, 4);
  const auto results = spgpu::solveBatch(handle, A, 2, values.data(), 3, B.data(), 2, X.data(), 2);
  EXPECT_EQ(results.at(0).stop, SPGPU_STOP_CONVERGED);
  EXPECT_EQ(results.at(1).stop, SPGPU_STOP_SINGULAR);
  EXPECT_LT(std::abs(X.download()[0] + this->unit()), 1e-6);
  EXPECT_THROW(static_cast<void>(
                   spgpu::solveBatch(handle, A, 2, values.data(), 2, B.data(), 2, X.data(), 2)),
               spgpu::Error);
}

TYPED_TEST(CppHeader, FindsEigenpairs) {
  using T = TypeParam;
  const spgpu::Handle& handle = this->handle;
  const auto diagonal = [&](const std::vector<T>& values) {
    const std::vector places{0, 1};
    return spgpu::Matrix<T>::fromCoo(handle, 2, 2, 2, places.data(), places.data(), values.data());
  };
  spgpu::Eigensolver solver(handle, diagonal({3, 8}), diagonal({1, 4}));
  solver.usePreconditioner(spgpu::Preconditioner(handle, diagonal({1, 1}), "preconditioner=ic"));
  spgpu::Array<T> x(handle, 2);
  EXPECT_NEAR(solver.solve(handle, 1, x).at(0), 2, 1e-5);
  EXPECT_NEAR(std::abs(x.download()[1]), 0.5, 1e-5);
  EXPECT_EQ(solver.result().stop, SPGPU_STOP_CONVERGED);
  EXPECT_EQ(solver.describe().at("preconditioner"), "ic");
  EXPECT_THROW(solver.solve(handle, 2, x), spgpu::Error);
  EXPECT_NEAR(spgpu::Eigensolver(handle, diagonal({3, 8}), "which=largest").solve(handle, 1, x)[0],
              8, 1e-5);
}

TYPED_TEST(CppHeader, CallsFunctionsAsOperatorPreconditionerAndMonitor) {
  using T = TypeParam;
  const spgpu::Handle& handle = this->handle;
  const spgpu::Matrix<T> A = this->makeMatrix();
  const spgpu::Preconditioner exact(handle, A, "preconditioner=ilu");
  auto made = spgpu::Solver<T>::matrixFree(handle, 2, productWith(handle, A),
                                           "method=bicgstab check-every=1");
  made.setPreconditioner([&](int64_t count, const T* R, int64_t ldr, T* Z, int64_t ldz) {
    spgpu::precondition(handle, exact, SPGPU_OP_N, count, R, ldr, Z, ldz);
  });
  std::vector<int64_t> heard;
  made.setMonitor([&](const spgpu::Progress& progress) {
    heard.push_back(progress.iteration);
    return false;
  });

  spgpu::Solver<T> solver = std::move(made);
  const spgpu::Array<T> b(handle, {1, 2});
  spgpu::Array<T> x(handle, {0, 0});
  EXPECT_EQ(solver.solve(handle, b, x).iterations, 1);
  EXPECT_EQ(heard, (std::vector<int64_t>{0, 1}));
  EXPECT_LT(std::abs(x.download()[1] - T(0.5)), 1e-6);

  spgpu::Array<T> guess(handle, {7, 7});
  solver.setMonitor([&](const spgpu::Progress& /*progress*/) {
    solver.copyIterate(x.data());
    return true;
  });
  EXPECT_THROW(solver.solve(handle, b, guess), spgpu::Error);
  EXPECT_EQ(solver.result().stop, SPGPU_STOP_MONITOR);
  EXPECT_EQ(x.download(), (std::vector<T>{7, 7}));

  solver.setMonitor(nullptr);
  solver.setPreconditioner(nullptr);
  EXPECT_EQ(solver.solve(handle, b, guess).iterations, 2);
  EXPECT_THROW(spgpu::Solver<T>::matrixFree(handle, 2, nullptr), spgpu::Error);
}

TYPED_TEST(CppHeader, PassesOnWhatItsFunctionsThrow) {
  using T = TypeParam;
  const spgpu::Handle& handle = this->handle;
  const auto fail = [](auto... /*arguments*/) -> bool { throw std::range_error("mine"); };
  const spgpu::Array<T> b(handle, {1, 2});
  spgpu::Array<T> x(handle, {0, 0});
  EXPECT_THROW(spgpu::Solver<T>::matrixFree(handle, 2, fail).solve(handle, b, x), std::range_error);
  EXPECT_THROW(spgpu::Eigensolver<T>::matrixFree(handle, 2, fail).solve(handle, 1, x),
               std::range_error);

  spgpu::Solver<T> solver(handle, this->makeMatrix());
  solver.setMonitor(fail);
  EXPECT_THROW(solver.solve(handle, b, x), std::range_error);
  solver.setMonitor(nullptr);
  solver.setPreconditioner(fail);
  EXPECT_THROW(solver.solve(handle, b, x), std::range_error);
  solver.setPreconditioner(nullptr);
  EXPECT_EQ(solver.solve(handle, b, x).stop, SPGPU_STOP_CONVERGED);
}

TYPED_TEST(CppHeader, FindsEigenpairsOfFunctions) {
  using T = TypeParam;
  const spgpu::Handle& handle = this->handle;
  constexpr int rows = 50;
  std::vector<int> places(rows);
  std::iota(places.begin(), places.end(), 0);
  const auto diagonal = [&](auto valueAt) {
    std::vector<T> values(rows);
    std::transform(places.begin(), places.end(), values.begin(), valueAt);
    return spgpu::Matrix<T>::fromCoo(handle, rows, rows, rows, places.data(), places.data(),
                                     values.data());
  };
  const auto A = diagonal([](float row) { return 1 + row; });
  const auto B = diagonal([](float /*row*/) { return 4.F; });
  const auto inverse = diagonal([](float row) { return 1 / (1 + row); });
  auto solver = spgpu::Eigensolver<T>::matrixFree(handle, rows, productWith(handle, A),
                                                  productWith(handle, B));
  spgpu::Array<T> x(handle, rows);
  solver.solve(handle, 1, x);
  const int64_t plain = solver.result().iterations;

  int64_t last = -1;
  solver.setPreconditioner(productWith(handle, inverse));
  solver.setMonitor([&](const spgpu::Progress& progress) {
    last = progress.iteration;
    return false;
  });
  EXPECT_NEAR(solver.solve(handle, 1, x).at(0), 0.25, 1e-5);
  EXPECT_EQ(last, solver.result().iterations);
  EXPECT_LT(last, plain);
}

TYPED_TEST(CppHeader, MisreadsNoArgument) {
  using T = TypeParam;
  const spgpu::Handle& handle = this->handle;
  EXPECT_EQ(spgpu::Array<T>(handle, {5}).download(), std::vector<T>{5});
  static_assert(!std::is_constructible_v<spgpu::Array<T>, spgpu::Handle, double>);

  spgpu::Solver<T> solver(handle, this->makeMatrix(), nullptr);
  spgpu::Array<T> right(handle, {1, 1});
  spgpu::Array<T> tooLong(handle, {1, 1, 1, 1});
  EXPECT_THAT([&] { solver.solve(handle, tooLong, right); },
              ThrowsMessage<spgpu::Error>(HasSubstr("b has 4 elements, but needs 2")));
  EXPECT_THROW(solver.solve(handle, right, tooLong), spgpu::Error);

  const int offset = 0;
  spgpuMatrix_t other = nullptr;
  spgpu::check(spgpuMatrixCreateCsr(
      handle.get(), &other, std::is_same_v<T, float> ? SPGPU_TYPE_DOUBLE : SPGPU_TYPE_FLOAT, 0, 0,
      0, SPGPU_INDEX_32, &offset, SPGPU_INDEX_32, nullptr, nullptr, 0, nullptr));
  EXPECT_THROW(spgpu::Matrix<T>{other}, spgpu::Error);
}

}  // namespace
