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

Json valuesOf(const HostArray& array) {
  Json values = Json::array();
  for (int64_t index = 0; index < int64_t{array.rows} * array.cols; ++index) {
    const ComplexDouble value = array[index];
    values.push_back(isComplexType(array.type) ? Json::array({value.real, value.imaginary})
                                               : Json(value.real));
  }
  return values;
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
  const Csr block = load(arguments, arguments.block).matrix;
  const Type type = !types.empty()              ? types.front()
                    : isComplexType(block.type) ? block.type
                                                : matrix.type;
  const client::UploadedCsr uploaded(device.handle.queue(), matrix, type, false);
  require(block.pattern.rows == uploaded.inputRows(op), arguments.block, " has ",
          block.pattern.rows, " rows, but ", name, " has ", uploaded.inputRows(op),
          op == SPGPU_OP_N ? " columns" : " rows");
  const HostArray y =
      multiply(device, uploaded, arguments.options, op, blockOf(block, type, arguments.block));

  const bool hasFile = arguments.output != "-";
  if (hasFile || !arguments.json) {
    Output output(arguments.output);
    writeMatrixMarket(output, y);
  }
  if (!arguments.json) {
    device.print(hasFile ? stdout : stderr);
    return success;
  }
  Json document = device.toJson();
  document.update({{"matrix", name},
                   {"type", nameOf(type)},
                   {"op", nameOfOperation(op)},
                   {"rows", y.rows},
                   {"columns", y.cols}});
  document[hasFile ? "output" : "values"] = hasFile ? Json(arguments.output) : valuesOf(y);
  printJson(document);
  return success;
}

}  // namespace spgpu::cli
