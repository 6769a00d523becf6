#include "cli/commands.hpp"
#include "cli/device.hpp"
#include "cli/sources.hpp"
#include "client/uploaded_csr.hpp"
#include "io/writer.hpp"
#include "runtime/error.hpp"

namespace spgpu::cli {
namespace {

HostArray multiply(const Device& device, const client::UploadedCsr& uploaded,
                   const std::string& options, spgpuOperation_t op, const HostArray& x) {
  const Queue queue = device.handle.queue();
  const client::OwnedMatrix matrix = uploaded.create(device.handle, options);
  const int rows = uploaded.outputRows(op);
  HostArray y = HostArray::zeros(rows, x.cols, x.type, "the product");
  const auto input = Bytes::copyOf(queue, x.values.data(), x.values.size());
  const Bytes output(queue, y.values.size());
  client::check(
      client::multiply(device.handle, x.type, matrix.get(),
                       {{op, SPGPU_COL_MAJOR, x.cols}, input.data(), x.rows, output.data(), rows}));
  copyBytes(queue, y.values.data(), output.data(), output.size());
  return y;
}

Csr multiply(const Device& device, const client::UploadedCsr& uploaded, const std::string& options,
             spgpuOperation_t op, const Csr& x) {
  // Any other layout would only be converted back.
  const std::string words = "format=csr " + options;
  const client::UploadedCsr right(uploaded.queue, x, uploaded.type, false);
  const client::OwnedMatrix product =
      client::multiplyMatrices(device.handle, op, uploaded.create(device.handle, words).get(),
                               right.create(device.handle, words).get(), "format=csr");
  return client::exportMatrix(device.handle, product.get());
}

/// `value` gives each of so many.
template <class Value>
Json valuesOf(Type type, int64_t count, const Value& value) {
  Json values = Json::array();
  for (int64_t index = 0; index < count; ++index) {
    const ComplexDouble number = value(index);
    values.push_back(isComplexType(type) ? Json::array({number.real, number.imaginary})
                                         : Json(number.real));
  }
  return values;
}

/// These two write the product to the output if there is one, and return its keys in the JSON.
Json deliver(const HostArray& y, Output* output) {
  Json keys{{"rows", y.rows}, {"columns", y.cols}};
  if (output != nullptr) {
    writeMatrixMarket(*output, y);
  } else {
    keys["values"] =
        valuesOf(y.type, int64_t{y.rows} * y.cols, [&](int64_t index) { return y[index]; });
  }
  return keys;
}

Json deliver(const Csr& c, Output* output) {
  const PatternView pattern = c.pattern.view();
  Json keys{{"rows", pattern.rows}, {"columns", pattern.cols}, {"nnz", pattern.entries}};
  if (output != nullptr) {
    writeMatrixMarket(*output, pattern, c.valuesView());
  } else {
    keys["row_offsets"] = std::vector(pattern.offsets, pattern.offsets + pattern.rows + 1);
    keys["column_indices"] = std::vector(pattern.columns, pattern.columns + pattern.entries);
    keys["values"] =
        valuesOf(c.type, pattern.entries, [&](int64_t entry) { return c.value(entry); });
  }
  return keys;
}

}  // namespace

ExitStatus runMultiply(const Arguments& arguments) {
  checkMatrixOptions(arguments);
  const std::vector<Type> types = typesOf(arguments);
  const spgpuOperation_t op = formsOf(arguments).front().op;
  const std::string& name = arguments.matrices.front();
  if (name == "-" && arguments.block == "-")
    throw UsageError("only one of MATRIX and X can be standard input");
  const Device device(deviceOf(arguments));

  const Csr matrix = load(arguments, name).matrix;
  const int inputRows = op == SPGPU_OP_N ? matrix.pattern.cols : matrix.pattern.rows;
  const Csr block = arguments.sparse ? load(arguments, arguments.block).matrix
                                     : loadColumns(arguments, arguments.block, inputRows);
  const Type type = !types.empty()              ? types.front()
                    : isComplexType(block.type) ? block.type
                                                : matrix.type;
  const client::UploadedCsr uploaded(device.handle.queue(), matrix, type, false);
  require(block.pattern.rows == inputRows, arguments.block, " has ", block.pattern.rows,
          " rows, but ", name, " has ", inputRows, op == SPGPU_OP_N ? " columns" : " rows");

  const bool hasFile = arguments.output != "-";
  const auto finish = [&](const auto& x) {
    const auto product = multiply(device, uploaded, arguments.options, op, x);
    if (arguments.json && !hasFile) return deliver(product, nullptr);
    Output output(arguments.output);
    return deliver(product, &output);
  };
  const Json keys =
      arguments.sparse ? finish(block) : finish(blockOf(block, type, arguments.block));
  if (!arguments.json) {
    device.print(hasFile ? stdout : stderr);
    return success;
  }
  Json document = device.toJson();
  document.update({{"matrix", name}, {"type", nameOf(type)}, {"op", nameOfOperation(op)}});
  document.update(keys);
  if (hasFile) document["output"] = arguments.output;
  printJson(document);
  return success;
}

}  // namespace spgpu::cli
