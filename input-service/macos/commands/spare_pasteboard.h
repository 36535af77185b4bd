#pragma once

#include "input-service/macos/commands/pasteboard.h"

namespace backseat::quartz {

// A copy of the person's content, on a pasteboard that outlives this process. It is there for as
// long as this object is, so only a process that is killed leaves one.
class SpareCopy {
 public:
  struct Moment {
    int64_t change_count = 0;
    // Grows whenever the person may have copied.
    uint32_t persons_commands = 0;
  };

  // `replaces`: the next change of the general pasteboard is our own.
  SpareCopy(Pasteboard& spare, std::vector<Pasteboard::Item> items, Moment saved, bool replaces);
  SpareCopy(const SpareCopy&) = delete;
  SpareCopy& operator=(const SpareCopy&) = delete;
  ~SpareCopy() { spare_.Replace({}); }

  // Puts back what a killed process has left, unless the person may have copied since.
  static void Recover(Pasteboard& spare, Pasteboard& general, uint32_t persons_commands);

 private:
  Pasteboard& spare_;
};

}  // namespace backseat::quartz
