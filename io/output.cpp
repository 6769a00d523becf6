#include "io/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <filesystem>
#include <random>

#include "io/input.hpp"
#include "io/words.hpp"

namespace spgpu {
namespace {

/// A write to a closed pipe, or past the limit on a file's size, raises a signal that would kill
/// the caller. While this lives, the thread's writes only fail.
class WriteSignalsHeld {
 public:
  WriteSignalsHeld() {
    sigset_t pending;
    sigpending(&pending);
    sigemptyset(&held_);
    for (const int signal : {SIGPIPE, SIGXFSZ}) {
      if (sigismember(&pending, signal) == 0)
        sigaddset(&held_, signal);  // Else it is the caller's.
    }
    pthread_sigmask(SIG_BLOCK, &held_, &callers_);
  }
  ~WriteSignalsHeld() {
    const timespec noWait{};
    while (sigtimedwait(&held_, nullptr, &noWait) > 0) continue;
    pthread_sigmask(SIG_SETMASK, &callers_, nullptr);
  }
  WriteSignalsHeld(const WriteSignalsHeld&) = delete;
  WriteSignalsHeld& operator=(const WriteSignalsHeld&) = delete;

 private:
  sigset_t held_{};
  sigset_t callers_{};
};

/// Where a chain of links ends, whether or not a file is there.
std::string followLinks(std::string path) {
  constexpr int mostLinks = 40;
  std::array<char, PATH_MAX> next{};
  for (int links = 0; links < mostLinks; ++links) {
    const ssize_t length = readlink(path.c_str(), next.data(), next.size());
    if (length <= 0) break;
    path.resize(next[0] == '/' ? 0 : path.rfind('/') + 1);
    path.append(next.data(), length);
  }
  return path;
}

}  // namespace

int descriptorNamed(const std::string& path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (path.rfind(folder, 0) != 0) continue;
    const int64_t number = parseInteger(path.substr(folder.size())).value_or(-1);
    if (number >= 0 && number <= INT_MAX) return static_cast<int>(number);
  }
  return -1;
}

Output::Output(const std::string& path)
    : name_(path == "-" ? "standard output" : path), file_(nullptr, gzclose) {
  const char* mode = std::filesystem::path(path).extension() == ".gz" ? "wb" : "wbT";
  if (path.empty()) fail(Status::ioError, "the name of the file to write is empty");
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (!exists && errno == ELOOP) failToWrite();
  if (const int given = descriptorNamed(path); given >= 0) {
    descriptor_ = fcntl(given, F_DUPFD_CLOEXEC, 0);
  } else if (exists && !S_ISREG(old.st_mode)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (!exists || access(path.c_str(), W_OK) == 0) {
    target_ = followLinks(path);  // A link stays a link.
    openDraft(exists ? old.st_mode & 0777 : 0666);
    if (exists && descriptor_ >= 0) fchmod(descriptor_, old.st_mode & 0777);  // Despite the umask.
  }
  if (descriptor_ < 0) failToWrite();
  file_.reset(gzdopen(descriptor_, mode));
  if (file_) return;
  close(descriptor_);
  if (hasDraft_) unlink(draft_.c_str());
  throw std::bad_alloc();
}

void Output::openDraft(unsigned permissions) {
  const std::string folder = target_.substr(0, target_.rfind('/') + 1) + '.';
  draft_ = text(folder, "spgpu-", std::random_device()());
  // A file without a name vanishes even if the process is killed. Not every file system has them.
  if (access("/proc/self/fd", X_OK) == 0)
    descriptor_ = open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, permissions);
  if (descriptor_ >= 0) return;
  descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
  hasDraft_ = descriptor_ >= 0;
}

Output::~Output() {
  const WriteSignalsHeld held;
  file_.reset();
  if (hasDraft_) unlink(draft_.c_str());
}

void Output::write(std::string_view bytes) {
  const WriteSignalsHeld held;
  if (gzfwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) failToWrite();
}

void Output::finish() {
  const WriteSignalsHeld held;
  const bool isDrafted = !target_.empty();
  // On the disk before it has the name, or a crash could leave an empty file there.
  if (gzflush(file_.get(), Z_FINISH) != Z_OK || (isDrafted && fsync(descriptor_) != 0))
    failToWrite();
  if (isDrafted && !hasDraft_) {
    const std::string nameless = text("/proc/self/fd/", descriptor_);
    if (linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0)
      failToWrite();
    hasDraft_ = true;
  }
  if (gzclose(file_.release()) != Z_OK) failToWrite();
  if (isDrafted && rename(draft_.c_str(), target_.c_str()) != 0) failToWrite();
  hasDraft_ = false;
}

void Output::failToWrite() const {
  fail(Status::ioError, name_, ": cannot write it: ", systemCause());
}

}  // namespace spgpu
