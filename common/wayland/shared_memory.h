#pragma once

#include <cstddef>
#include <memory>

#include "common/wayland/channel.h"

namespace backseat::wayland {

// A file that is mapped into memory.
class SharedMemory {
 public:
  // A new file, which is sealed against shrinking. Each of these gives null if it fails.
  static std::unique_ptr<SharedMemory> Create(size_t size);
  // Another process's file, to write to. It must have that seal.
  static std::unique_ptr<SharedMemory> MapSealed(int fd, size_t size);
  // An app's file, to read from by CopyRows.
  static std::unique_ptr<SharedMemory> MapUntrusted(int fd, size_t size);

  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }
  // Only of one that was created.
  const SharedFd& file() const { return file_; }
  SharedFd TakeFile() { return std::move(file_); }

  bool Grow(size_t size);

  struct Rows {
    size_t offset = 0;
    size_t stride = 0;
    size_t length = 0;
    size_t count = 0;
  };
  // False if the file turns out shorter than its owner has said. For one thread of a process.
  bool CopyRows(const Rows& rows, std::byte* to, size_t to_stride) const;

 private:
  SharedMemory(void* data, size_t size) : data_(static_cast<std::byte*>(data)), size_(size) {}
  static std::unique_ptr<SharedMemory> Map(int fd, size_t size, int protection);

  std::byte* data_;
  size_t size_;
  SharedFd file_;
};

}  // namespace backseat::wayland
