#include "io/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <filesystem>
#include <random>

#include "io/input.hpp"

namespace spgpu {

Output::Output(const std::string& path)
    : name_(path == "-" ? "standard output" : path), file_(nullptr, gzclose) {
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  int descriptor = -1;
  if (path == "-") {
    descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else if (exists && !S_ISREG(old.st_mode)) {
    descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (!exists || access(path.c_str(), W_OK) == 0) {
    target_ = exists ? std::filesystem::canonical(path).string() : path;  // A link stays a link.
    draft_ =
        std::filesystem::path(target_).replace_filename(text(".spgpu-", std::random_device()()));
    descriptor = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                      exists ? old.st_mode & 0777 : 0666);
  }
  if (descriptor < 0) failToWrite();
  file_.reset(gzdopen(descriptor, std::filesystem::path(path).extension() == ".gz" ? "wb" : "wbT"));
  descriptor_ = descriptor;
  if (file_) return;
  close(descriptor);
  if (!draft_.empty()) unlink(draft_.c_str());
  throw std::bad_alloc();
}

Output::~Output() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void Output::write(std::string_view bytes) {
  if (gzfwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) failToWrite();
}

void Output::finish() {
  // On the disk before it has the name, or a crash could leave an empty file there.
  if (gzflush(file_.get(), Z_FINISH) != Z_OK || (!draft_.empty() && fsync(descriptor_) != 0))
    failToWrite();
  if (gzclose(file_.release()) != Z_OK) failToWrite();
  if (!draft_.empty() && rename(draft_.c_str(), target_.c_str()) != 0) failToWrite();
  draft_.clear();
}

void Output::failToWrite() const {
  fail(Status::ioError, name_, ": cannot write it: ", systemCause());
}

}  // namespace spgpu
