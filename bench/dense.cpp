#include "bench/dense.hpp"

#include <array>

#include "interfaces/calls.hpp"

namespace spgpu::bench {
namespace {

using client::Scalar;
using client::Untyped;

spgpuOperation_t operationOf(bool turns) {
  return turns ? SPGPU_OP_C : SPGPU_OP_N;
}

spgpuStatus_t callGemm(spgpuHandle_t handle, const DenseShape& shape,
                       const DenseOperands& operands) {
  const auto call = [&](auto gemm, auto alpha, auto beta) {
    return gemm(handle, operationOf(shape.transposesA), operationOf(shape.transposesB), shape.m,
                shape.n, shape.k, alpha, Untyped{operands.a.data()}, shape.lda(),
                Untyped{operands.b.data()}, shape.ldb(), beta, Untyped{operands.c.data()}, shape.m);
  };
  const Scalar beta{static_cast<double>(shape.beta)};
  if (shape.narrowing == Narrowing::int8) return call(spgpuGemmInt8, 1, shape.beta);
  if (shape.narrowing != Narrowing::none)
    return call(shape.narrowing == Narrowing::fp16 ? spgpuGemmFp16 : spgpuGemmBf16, Scalar{1},
                beta);
  return client::withCalls(shape.type,
                           [&](auto calls) { return call(calls.gemm, Scalar{1}, beta); });
}

spgpuStatus_t callGer(spgpuHandle_t handle, const DenseShape& shape,
                      const DenseOperands& operands) {
  return client::withCalls(shape.type, [&](auto calls) {
    return calls.gerc(handle, shape.m, shape.n, Scalar{1}, Untyped{operands.a.data()}, 1,
                      Untyped{operands.b.data()}, 1, Untyped{operands.c.data()}, shape.m);
  });
}

spgpuStatus_t callGemv(spgpuHandle_t handle, const DenseShape& shape,
                       const DenseOperands& operands) {
  return client::withCalls(shape.type, [&](auto calls) {
    return calls.gemv(handle, operationOf(shape.transposesA), shape.lda(),
                      shape.transposesA ? shape.m : shape.k, Scalar{1}, Untyped{operands.a.data()},
                      shape.lda(), Untyped{operands.b.data()}, 1, Scalar{0},
                      Untyped{operands.c.data()}, 1);
  });
}

using PeerCall = void (BlasPeer::*)(const DenseShape&, const DenseOperands&) const;

void measure(const OperationBench& bench, const std::string& name, const DenseShape& shape,
             decltype(&callGemm) call = callGemm, PeerCall peerCall = &BlasPeer::gemm) {
  constexpr std::array narrowNames{"", "int8", "fp16", "bf16"};
  const DenseOperands operands(bench.handle().queue(), shape);
  const char* type = shape.narrowing == Narrowing::none
                         ? nameOf(shape.type)
                         : narrowNames.at(static_cast<size_t>(shape.narrowing));
  bench.measure(
      {name, type, {{"m", shape.m}, {"n", shape.n}, {"k", shape.k}}}, operands.bytes(),
      [&](const Work& work) { return operands.verify(work); },
      [&] { client::check(call(bench.handle(), shape, operands)); },
      [&](const BlasPeer& peer) { (peer.*peerCall)(shape, operands); });
}

}  // namespace

void measureTall(const OperationBench& bench, Type type, int rows, int width) {
  measure(bench, "X^H Y", {type, Narrowing::none, true, false, width, width, rows, 0});
  measure(bench, "Y += X C", {type, Narrowing::none, false, false, rows, width, width, 1});
}

void measureGerAndGemv(const OperationBench& bench, Type type, int rows, int size) {
  for (const auto& [m, n] :
       {std::pair{2 * size, 2 * size}, {2 * size - 1, 2 * size - 1}, {rows, 8}, {8, rows}}) {
    measure(bench, "ger", {type, Narrowing::none, false, true, m, n, 1, 1}, callGer,
            &BlasPeer::ger);
  }
  for (const auto& [m, n] : {std::pair{rows, 30}, {2 * size, 2 * size}}) {
    measure(bench, "gemv n", {type, Narrowing::none, false, false, m, 1, n, 0}, callGemv,
            &BlasPeer::gemv);
    measure(bench, "gemv c", {type, Narrowing::none, true, false, n, 1, m, 0}, callGemv,
            &BlasPeer::gemv);
  }
}

void measureSquare(const OperationBench& bench, Type type, Narrowing narrowing, int size) {
  for (const std::string turns : {"nn", "nc", "cn", "cc"}) {
    measure(bench, "gemm " + turns,
            {type, narrowing, turns[0] == 'c', turns[1] == 'c', size, size, size, 0});
  }
}

}  // namespace spgpu::bench
