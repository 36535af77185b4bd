#include "common/wayland/shared_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <atomic>
#include <csignal>
#include <cstring>

namespace backseat::wayland {
namespace {

std::atomic<const SharedMemory*> being_read = nullptr;
std::atomic<bool> fell_short = false;

// A read past the end of a file raises SIGBUS. With zeros in the file's place, the read goes on.
void OnBusError(int number, siginfo_t* info, void* /*context*/) {
  const SharedMemory* memory = being_read;
  const auto* address = static_cast<const std::byte*>(info->si_addr);
  fell_short = memory != nullptr && address >= memory->data() &&
               address < memory->data() + memory->size() &&
               mmap(memory->data(), memory->size(), PROT_READ,
                    MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
  if (!fell_short) static_cast<void>(std::signal(number, SIG_DFL));
}

}  // namespace

std::unique_ptr<SharedMemory> SharedMemory::Map(int fd, size_t size, int protection) {
  void* data = mmap(nullptr, size, protection, MAP_SHARED, fd, 0);
  return data == MAP_FAILED ? nullptr : std::unique_ptr<SharedMemory>(new SharedMemory(data, size));
}

std::unique_ptr<SharedMemory> SharedMemory::Create(size_t size) {
  UniqueFd file(memfd_create("backseat", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (ftruncate(file.get(), static_cast<off_t>(size)) != 0 ||
      fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK) != 0) {
    return nullptr;
  }
  std::unique_ptr<SharedMemory> memory = Map(file.get(), size, PROT_READ | PROT_WRITE);
  if (!memory) return nullptr;
  // One call is much quicker than a fault for each page.
  madvise(memory->data_, size, MADV_POPULATE_WRITE);
  memory->file_ = Share(std::move(file));
  return memory;
}

std::unique_ptr<SharedMemory> SharedMemory::MapSealed(int fd, size_t size) {
  struct stat facts{};
  const int seals = fcntl(fd, F_GET_SEALS);
  if (seals < 0 || (seals & F_SEAL_SHRINK) == 0 || fstat(fd, &facts) != 0 ||
      std::cmp_less(facts.st_size, size)) {
    return nullptr;
  }
  std::unique_ptr<SharedMemory> memory = Map(fd, size, PROT_READ | PROT_WRITE);
  if (memory) madvise(memory->data_, size, MADV_POPULATE_READ);
  return memory;
}

std::unique_ptr<SharedMemory> SharedMemory::MapUntrusted(int fd, size_t size) {
  struct sigaction action{};
  action.sa_sigaction = OnBusError;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &action, nullptr);
  return Map(fd, size, PROT_READ);
}

SharedMemory::~SharedMemory() { munmap(data_, size_); }

bool SharedMemory::Grow(size_t size) {
  void* data = size < size_ ? MAP_FAILED : mremap(data_, size_, size, MREMAP_MAYMOVE);
  if (data == MAP_FAILED) return false;
  data_ = static_cast<std::byte*>(data);
  size_ = size;
  return true;
}

bool SharedMemory::CopyRows(const Rows& rows, std::byte* to, size_t to_stride) const {
  fell_short = false;
  being_read = this;
  for (size_t row = 0; row < rows.count; ++row) {
    std::memcpy(to + (row * to_stride), data_ + rows.offset + (row * rows.stride), rows.length);
  }
  being_read = nullptr;
  return !fell_short;
}

}  // namespace backseat::wayland
