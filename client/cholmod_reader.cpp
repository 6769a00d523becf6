#include "client/cholmod_reader.hpp"

#include "client/client.hpp"
#include "io/input.hpp"

#ifdef SPGPU_HAS_CHOLMOD
#include <cstdio>

#include "spgpu/cholmod.h"

namespace spgpu::client {
namespace {

/// CHOLMOD reads a FILE, which this makes of an Input.
class Reading {
 public:
  explicit Reading(const std::string& path) : input_(path) {
    cholmod_l_start(&common_);
    common_.print = 0;
    common_.error_handler = [](int /*status*/, const char* /*file*/, int /*line*/,
                               const char* message) {
      if (complaint.empty()) complaint = message;
    };
  }
  ~Reading() {
    cholmod_l_free_sparse(&sparse_, &common_);
    cholmod_l_finish(&common_);
  }
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;

  const cholmod_sparse* read() {
    complaint.clear();
    const std::unique_ptr<FILE, int (*)(FILE*)> file(
        fopencookie(this, "r", {fetch, nullptr, nullptr, nullptr}), std::fclose);
    if (!file) throw std::bad_alloc();
    int kind = 0;
    void* matrix = cholmod_l_read_matrix(file.get(), 1, &kind, &common_);
    if (matrix != nullptr && kind == CHOLMOD_DENSE) {
      auto* dense = static_cast<cholmod_dense*>(matrix);
      matrix = cholmod_l_dense_to_sparse(dense, 1, &common_);
      cholmod_l_free_dense(&dense, &common_);
    }
    sparse_ = static_cast<cholmod_sparse*>(matrix);
    if (failure_) std::rethrow_exception(failure_);
    if (sparse_ == nullptr) input_.fail("CHOLMOD cannot read it: ", complaint);
    return sparse_;
  }

 private:
  static ssize_t fetch(void* cookie, char* bytes, size_t count) noexcept {
    auto& self = *static_cast<Reading*>(cookie);
    try {
      return static_cast<ssize_t>(self.input_.read(bytes, count));
    } catch (...) {
      self.failure_ = std::current_exception();
      return -1;
    }
  }

  static inline thread_local std::string complaint;
  Input input_;
  cholmod_common common_{};
  cholmod_sparse* sparse_ = nullptr;
  std::exception_ptr failure_;
};

}  // namespace

bool hasCholmod() {
  return true;
}

Csr readThroughCholmod(const std::string& path) {
  Reading reading(path);
  const cholmod_sparse* sparse = reading.read();
  const Type type = sparse->xtype >= CHOLMOD_COMPLEX ? Type::complexDouble : Type::realDouble;
  const Handle host(SPGPU_DEVICE_HOST);
  spgpuMatrix_t created = nullptr;
  check(spgpuMatrixCreateCholmodSparse(host, &created, static_cast<spgpuType_t>(type), sparse,
                                       "format=csr"));
  return exportMatrix(host, OwnedMatrix(created).get());
}

}  // namespace spgpu::client
#else
namespace spgpu::client {

bool hasCholmod() {
  return false;
}

Csr readThroughCholmod(const std::string& /*path*/) {
  fail(Status::unsupported,
       "this build has no CHOLMOD; install libsuitesparse-dev and build again");
}

}  // namespace spgpu::client
#endif
