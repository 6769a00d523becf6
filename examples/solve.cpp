// Solves a small complex system through the C++ header.
#include <iostream>
#include <spgpu/spgpu.hpp>

int main() try {
  using Complex = std::complex<double>;
  const std::vector offsets{0, 2, 4};
  const std::vector columns{0, 1, 0, 1};
  const std::vector<Complex> values{2, {0, 1}, {0, -1}, 2};

  const spgpu::Handle handle;
  const auto A = spgpu::Matrix<Complex>::fromCsr(handle, 2, 2, 4, offsets.data(), columns.data(),
                                                 values.data());
  const spgpu::Array<Complex> b(handle, {3, 0});
  spgpu::Array<Complex> x(handle, {0, 0});
  const spgpu::SolveResult result = spgpu::Solver(handle, A, "method=cg").solve(handle, b, x);

  const std::vector<Complex> solution = x.download();
  std::cout << "x = " << solution[0] << ' ' << solution[1] << " after " << result.iterations
            << " iterations\n";
  return std::abs(solution[0] - 2.0) + std::abs(solution[1] - Complex(0, 1)) < 1e-7 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
