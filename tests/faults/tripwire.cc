// Preloaded into a server that logs at debug level, it signals a process at the very moment that
// an action enters a phase. The file that TRIPWIRE names arms it once, with "PHASE PID SIGNAL".
#include <dlfcn.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <string_view>

namespace {

void Trip(std::string_view line) {
  const char* path = std::getenv("TRIPWIRE");
  if (path == nullptr || line.find(": phase ") == std::string_view::npos) return;
  std::string phase;
  pid_t victim = 0;
  int number = 0;
  if (!(std::ifstream(path) >> phase >> victim >> number)) return;
  // Of several threads, only one removes the file.
  if (line.ends_with(": phase " + phase + "\n") && std::remove(path) == 0) kill(victim, number);
}

size_t Write(decltype(&fwrite) real, const void* data, size_t size, size_t count, FILE* stream) {
  const size_t written = real(data, size, count, stream);
  if (stream == stderr) Trip({static_cast<const char*>(data), size * count});
  return written;
}

}  // namespace

// Which of these spdlog calls depends on its version.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" size_t fwrite(const void* data, size_t size, size_t count, FILE* stream) {
  static const auto kReal = reinterpret_cast<decltype(&fwrite)>(dlsym(RTLD_NEXT, "fwrite"));
  return Write(kReal, data, size, count, stream);
}

extern "C" size_t fwrite_unlocked(const void* data, size_t size, size_t count, FILE* stream) {
  static const auto kReal =
      reinterpret_cast<decltype(&fwrite)>(dlsym(RTLD_NEXT, "fwrite_unlocked"));
  return Write(kReal, data, size, count, stream);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
