#include "input-service/macos/commands/spare_pasteboard.h"

#include <unistd.h>

#include <csignal>
#include <sstream>

#include "absl/strings/str_format.h"

namespace backseat::quartz {
namespace {

// Of an item of its own, after the person's.
constexpr const char* kSpareNoteType = "dev.backseat.spare-note";

}  // namespace

SpareCopy::SpareCopy(Pasteboard& spare, std::vector<Pasteboard::Item> items, Moment saved,
                     bool replaces)
    : spare_(spare) {
  items.push_back({{kSpareNoteType, absl::StrFormat("%d %d %d %d", getpid(), saved.change_count,
                                                    saved.persons_commands, replaces)}});
  spare_.Replace(items);
}

void SpareCopy::Recover(Pasteboard& spare, Pasteboard& general, uint32_t persons_commands) {
  const size_t count = spare.Types().size();
  if (count == 0) return;
  std::istringstream note(spare.Data(count - 1, kSpareNoteType).value_or(""));
  pid_t owner = 0;
  Moment saved;
  bool replaces = false;
  if (!(note >> owner >> saved.change_count >> saved.persons_commands >> replaces)) return;
  // Another server, in the middle of a paste.
  if (owner != getpid() && kill(owner, 0) == 0) return;

  auto items = ReadItems(spare, NeverHalt);
  const int64_t changes = general.ChangeCount() - saved.change_count;
  const bool is_ours = (replaces && changes == 1) || persons_commands == saved.persons_commands;
  if (items.ok() && items->size() == count && changes > 0 && is_ours) {
    items->pop_back();
    general.Replace(*items);
  }
  spare.Replace({});
}

}  // namespace backseat::quartz
