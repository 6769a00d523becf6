#include "engine/multiply.hpp"

#include "engine/raw_product.hpp"
#include "engine/stored_matrix.hpp"
#include "runtime/error.hpp"

namespace spgpu {
namespace {

void refuseInCapture(const Queue& queue, const char* lacking) {
  if (!queue.isCapturing()) return;
  fail(Status::notPrepared, "the stream is being captured, and ", lacking,
       "; call spgpuMatrixPrepare on this stream before the capture begins");
}

/// A product whose matrix and scratch are ready.
struct Prepared {
  Prepared(Context& context, Matrix& matrix, const ProductShape& shape, Mode mode)
      : queue(context.queue()),
        launcher(context, mode),
        shape(shape),
        stored(operandOf(queue, matrix, shape.operation)),
        conjugate(matrix.conjugates(shape.operation)),
        plan(planProduct(stored, sizeOf(matrix.type()), shape.order, shape.count)),
        scratch(context.scratch()) {
    if (plan.gainsFromClusters) takeClusteredCopy(matrix);
    if (scratch.holds(plan.scratch)) return;
    refuseInCapture(queue, "this product needs more scratch");
    scratch.reserve(queue, plan.scratch);
  }

  void takeClusteredCopy(const Matrix& matrix) {
    const ClusteredCopy* copy = matrix.clusteredCopyOf(queue, stored);
    if (copy != nullptr && shape.order == Order::columnMajor) {
      const ProductPlan larger = withPackedResult(plan, stored, sizeOf(matrix.type()));
      if (!scratch.holds(larger.scratch) && queue.isCapturing()) return;
      plan = larger;
    }
    clustered = copy;
  }

  static const StoredMatrix& operandOf(const Queue& queue, Matrix& matrix, Operation operation) {
    if (operation == Operation::plain) return matrix.stored();
    if (matrix.transposeIfBuilt() == nullptr) refuseInCapture(queue, "the transpose is not built");
    return matrix.transposed(queue);
  }

  const Queue& queue;
  cuda::Launcher launcher;
  const ProductShape& shape;
  const StoredMatrix& stored;
  bool conjugate;
  ProductPlan plan;
  const ClusteredCopy* clustered = nullptr;
  Scratch& scratch;
};

/// Copies the pass's columns of X into scratch, and points the product there.
template <class T, class Stored>
void packInput(const Prepared& prepared, Product<T, Stored>& product) {
  const Ranking* ranking = rankingOf(prepared.stored.choice.layout);
  const Packing<T> packing{product.x,
                           prepared.stored.shape.cols,
                           product.count,
                           reinterpret_cast<T*>(prepared.scratch.bytes()),
                           packedWidth(prepared.plan, product.count, sizeof(T)),
                           ranking != nullptr ? ranking->ranks.data() : nullptr};
  if (prepared.queue.onHost()) {
    host::pack(packing);
  } else {
    cuda::pack(prepared.launcher, packing);
  }
  product.x = {packing.packed, packing.width, 1};
  product.readable = packing.width;
}

template <class View, class T, class Stored>
void multiplyBy(const Prepared& prepared, const View& matrix, const Product<T, Stored>& product) {
  if (prepared.queue.onHost()) return host::multiply(matrix, product);
  if constexpr (std::is_same_v<View, MixedView>) {
    if (matrix.census.blocks > 0)
      return cuda::multiply(prepared.launcher, BlockedView{matrix}, product);
  }
  cuda::multiply(prepared.launcher, matrix, product);
}

template <class T, class Stored>
void multiplyByLayouts(const Prepared& prepared, Product<T, Stored> product) {
  if (prepared.clustered != nullptr) {
    Product<T, Stored> ofCopy = product;
    ofCopy.values = elementsOf<Stored>(prepared.clustered->values);
    multiplyBy(prepared, prepared.clustered->layout.view(), ofCopy);
    product.takesOnlyLongRows = true;
  }
  std::visit([&](const auto& layout) { multiplyBy(prepared, layout.view(), product); },
             prepared.stored.choice.layout);
}

template <class T, class Stored>
void multiplyAndUnpack(const Prepared& prepared, Product<T, Stored> product) {
  auto* sums = reinterpret_cast<T*>(prepared.scratch.bytes() + prepared.plan.packedResult.value());
  const Unpacking<T> unpacking{sums, product.readable, prepared.stored.shape.rows, product.count,
                               product.epilogue};
  product.epilogue = {fromParts<T>(1, 0), {}, {}, {sums, unpacking.width, 1}};
  multiplyByLayouts(prepared, product);
  prepared.queue.onHost() ? host::unpack(unpacking) : cuda::unpack(prepared.launcher, unpacking);
}

template <class T, class Stored>
void runPasses(const Prepared& prepared, Block<const T> x, const Epilogue<T>& epilogue) {
  const ProductPlan& plan = prepared.plan;
  for (int64_t first = 0; first < prepared.shape.count; first += plan.passColumns) {
    const auto count =
        static_cast<int>(lesser<int64_t>(plan.passColumns, prepared.shape.count - first));
    Product<T, Stored> product{reinterpret_cast<const Stored*>(prepared.stored.values.data()),
                               prepared.conjugate,
                               plan.interleaved,
                               count,
                               count,
                               x.fromColumn(first),
                               epilogue.fromColumn(first),
                               reinterpret_cast<T*>(prepared.scratch.bytes() + plan.packedBytes),
                               prepared.scratch.counters()};
    product.isUniform = prepared.stored.choice.isUniform;
    product.uniformValue = convert<Stored>(prepared.stored.uniformValue);
    if (plan.packs) packInput(prepared, product);
    if (plan.packedResult) {
      multiplyAndUnpack(prepared, product);
    } else {
      multiplyByLayouts(prepared, product);
    }
  }
}

template <class T>
void runProduct(const Prepared& prepared, Type storedType, Block<const T> x,
                const Epilogue<T>& epilogue) {
  if (storedType == typeOf<T>) {
    runPasses<T, T>(prepared, x, epilogue);
  } else {
    runPasses<T, SingleOf<T>>(prepared, x, epilogue);
  }
}

}  // namespace

template <class T>
void multiply(Context& context, Matrix& matrix, const ProductShape& shape, Block<const T> x,
              const Epilogue<T>& epilogue) {
  if (shape.count == 0) return;
  const Prepared prepared(context, matrix, shape, Mode::run);
  if (isZero(epilogue.alpha) || prepared.stored.shape.entries == 0) {
    scaleOnly(context, prepared.stored.shape.rows, shape.count, epilogue);
  } else {
    runProduct(prepared, matrix.storedType(), x, epilogue);
  }
}

int64_t dotPartCount(const Matrix& matrix) {
  return std::visit([](const auto& layout) { return dotPartsOf(layout.view()); },
                    matrix.stored().choice.layout);
}

void prepare(Context& context, Matrix& matrix, const ProductShape& shape) {
  if (shape.count == 0) return;
  const Prepared prepared(context, matrix, shape, Mode::load);
  if (prepared.queue.onHost()) return;
  withType(matrix.type(), [&](auto zero) {
    using T = decltype(zero);
    scaleOnly<T>(context, prepared.stored.shape.rows, shape.count, {}, Mode::load);
    runProduct<T>(prepared, matrix.storedType(), {}, {});
  });
}

#define SPGPU_STAMP(T)                                                           \
  template void multiply(Context&, Matrix&, const ProductShape&, Block<const T>, \
                         const Epilogue<T>&);
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)

}  // namespace spgpu
