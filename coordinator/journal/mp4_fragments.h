#pragma once

#include <cstdint>

namespace backseat {

// Where the last whole fragment of a fragmented MP4 file ends: what lies before that plays.
// `known` is 0, or an earlier answer for the same file.
uint64_t PlayableLength(int file, uint64_t known = 0);

}  // namespace backseat
