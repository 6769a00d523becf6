// A distributed matrix as an operator.
#include "spgpu/boundary/distributed.hpp"

#include "spgpu/boundary/objects.hpp"
#include "spgpu/boundary/solver_arguments.hpp"

namespace spgpu {
namespace {

using namespace solvers;

class DistributedOperator : public Operator {
 public:
  DistributedOperator(DistributedSystem& system, const spgpuHandle_t& handle)
      : Operator(system.local()->matrix->shape().rows, system.local()->matrix->shape().cols),
        system_(system),
        handle_(handle),
        border_{system.remote()->matrix.get(), system.boundaryRows(), system.ghosts()} {}

  [[nodiscard]] const Matrix* localMatrix() const override { return system_.local()->matrix.get(); }
  [[nodiscard]] const Border* border() const override { return &border_; }
  [[nodiscard]] bool isSquare() const override { return system_.isSquare(); }
  [[nodiscard]] bool hasTranspose() const override { return true; }
  [[nodiscard]] bool hasCallbacks() const override { return true; }

 private:
  void multiply(const Space& /*space*/, Operation operation, const Columns& x,
                const Columns& y) override {
    system_.apply(handle_, static_cast<spgpuOperation_t>(operation), x, y);
  }

  DistributedSystem& system_;
  const spgpuHandle_t& handle_;
  Border border_;
};

}  // namespace

std::shared_ptr<Operator> operatorOf(DistributedSystem& system, const spgpuHandle_t& handle) {
  return std::make_shared<DistributedOperator>(system, handle);
}

}  // namespace spgpu
