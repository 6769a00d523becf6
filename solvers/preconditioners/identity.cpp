// preconditioner=none as an object. A solver that is told so does without it.
#include "solvers/core/columns.hpp"
#include "solvers/preconditioners/options.hpp"

namespace spgpu::solvers {
namespace {

class Identity : public Preconditioner {
 public:
  using Preconditioner::Preconditioner;

  [[nodiscard]] int64_t bytes() const override { return 0; }

 private:
  Arrays build(const Space& /*space*/) override { return Arrays::kept; }
  [[nodiscard]] bool needsPadding() const override { return false; }

  void multiply(const Space& space, Operation /*operation*/, const Columns& r,
                const Columns& z) override {
    combine(space, 1, r, 0, z);
  }
};

}  // namespace

std::unique_ptr<Preconditioner> makeIdentity(const Space& /*space*/,
                                             const Preconditioner::Origin& origin,
                                             const PreconditionerOptions& /*options*/) {
  return std::make_unique<Identity>(origin);
}

}  // namespace spgpu::solvers
