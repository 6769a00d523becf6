// Typed arrays on the host or a GPU.
#pragma once

#include <utility>
#include <vector>

#include "runtime/memory.hpp"

namespace spgpu {

/// Owns an uninitialised array. It remembers only its device, so it may outlive any handle.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(const Queue& queue, int64_t size)
      : data_(static_cast<T*>(allocate(queue, size * elementBytes))),
        size_(size),
        device_(queue.device) {
    MemoryTally& tally = memoryTally();
    tally.current += bytes();
    tally.peak = greater(tally.peak, tally.current);
  }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~Buffer() {
    release(device_, data_);
    memoryTally().current -= bytes();
  }

  /// Every byte is `byte`: 0 gives zeros, 0xff gives -1.
  static Buffer filled(const Queue& queue, int64_t size, int byte) {
    Buffer buffer(queue, size);
    fillBytes(queue, buffer.data(), byte, buffer.bytes());
    return buffer;
  }

  static Buffer copyOf(const Queue& queue, const void* source, int64_t size) {
    Buffer buffer(queue, size);
    copyBytes(queue, buffer.data(), source, buffer.bytes());
    return buffer;
  }

  /// Of one of the library's own arrays on the queue's device, without a wait.
  static Buffer queuedCopyOf(const Queue& queue, const T* source, int64_t size) {
    Buffer buffer(queue, size);
    queueCopy(queue, buffer.data(), source, buffer.bytes());
    return buffer;
  }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] int64_t size() const { return size_; }
  [[nodiscard]] int64_t bytes() const { return size_ * elementBytes; }
  /// Keeps all of its memory.
  void shorten(int64_t size) {
    memoryTally().current -= (size_ - size) * elementBytes;
    size_ = size;
  }
  /// For spgpuFree to release.
  [[nodiscard]] T* giveUp() {
    shorten(0);
    return std::exchange(data_, nullptr);
  }
  /// For host buffers only.
  T& operator[](int64_t index) const { return data_[index]; }

 private:
  static constexpr int64_t elementBytes = sizeof(T);

  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(device_, other.device_);
  }

  T* data_ = nullptr;
  int64_t size_ = 0;
  int device_ = hostDevice;
};

using Bytes = Buffer<unsigned char>;

template <class T>
T* elementsOf(const Bytes& bytes) {
  return reinterpret_cast<T*>(bytes.data());
}

/// For a block whose bytes may be too many to count. `what` reads as in "<what> needs 3 GB".
inline Bytes allocateBlock(const Queue& queue, int64_t rows, int64_t cols, int elementBytes,
                           std::string_view what) {
  requireRoom(queue.device, static_cast<double>(rows) * static_cast<double>(cols) * elementBytes,
              what);
  return {queue, rows * cols * elementBytes};
}

/// Waits for the queue and returns one element.
template <class T>
T fetch(const Queue& queue, const T* element) {
  T value{};
  copyBytes(queue, &value, element, sizeof value);
  return value;
}

template <class T>
Buffer<T> toDevice(const Queue& queue, const std::vector<T>& elements) {
  return Buffer<T>::copyOf(queue, elements.data(), static_cast<int64_t>(elements.size()));
}

template <class T>
std::vector<T> toHost(const Queue& queue, const T* elements, int64_t count) {
  std::vector<T> copy(count);
  copyBytes(queue, copy.data(), elements, count * int64_t{sizeof(T)});
  return copy;
}

/// A caller's array where the queue can read it: in place if it is there already, else a copy.
class Staged {
 public:
  Staged(const Queue& queue, const void* source, int64_t bytes)
      : copy_(isLocal(queue, source) ? Bytes() : Bytes::copyOf(queue, source, bytes)),
        data_(isCopy() ? copy_.data() : source) {}

  [[nodiscard]] const void* data() const { return data_; }
  [[nodiscard]] bool isCopy() const { return copy_.size() > 0; }

 private:
  Bytes copy_;
  const void* data_;
};

}  // namespace spgpu
