#include "coordinator/journal/mp4_fragments.h"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <string_view>

namespace backseat {

// A file is a row of boxes, each led by its length and its type. A fragment is an index and then
// its data, and is far too short for the 64-bit form of a length.
uint64_t PlayableLength(int file, uint64_t known) {
  struct stat facts = {};
  if (fstat(file, &facts) != 0) return known;
  std::array<char, 8> head{};
  auto at = static_cast<off_t>(known);
  while (pread(file, head.data(), head.size(), at) == std::ssize(head)) {
    off_t length = 0;
    for (int i = 0; i < 4; ++i) length = (length * 256) + static_cast<uint8_t>(head[i]);
    if (length < std::ssize(head) || length > facts.st_size - at) break;
    at += length;
    const std::string_view type(&head[4], 4);
    if (type != "ftyp" && type != "moof") known = at;
  }
  return known;
}

}  // namespace backseat
