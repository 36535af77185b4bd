#include "input-service/macos/quartz/lent_focus.h"

#include <thread>

#include "common/macos/attachments.h"

namespace backseat::quartz {
namespace {

constexpr const char* kLoan = "quartz-focus";
// Apps miss the second record when it comes right behind the first.
constexpr Duration kHandOver = std::chrono::milliseconds(10);

void HandOver(Session& session, int32_t from, uint32_t from_window, int32_t to,
              uint32_t to_window) {
  if (from != 0) session.SendFocus(from, FocusRecordFor(from_window, false));
  std::this_thread::sleep_for(kHandOver);
  if (to != 0) session.SendFocus(to, FocusRecordFor(to_window, true));
}

// To whichever app is in front now. If the person has switched to the borrower, it keeps it.
void GiveBack(Session& session, int32_t pid, uint32_t window) {
  const int32_t front = session.FrontPid();
  if (front != pid) HandOver(session, pid, window, front, FrontWindow(session));
}

}  // namespace

FocusRecord FocusRecordFor(uint32_t window, bool gained) {
  FocusRecord record{};
  record[0x04] = 0xF8;
  record[0x08] = 0x0D;
  for (size_t i = 0; i < 4; ++i) record.at(0x3C + i) = static_cast<uint8_t>(window >> (8 * i));
  record[0x8A] = gained ? 1 : 2;
  return record;
}

uint32_t FrontWindow(Session& session) {
  const int32_t front = session.FrontPid();
  uint32_t palette = 0;
  for (const window_list::ListedWindow& window : session.Windows(false)) {
    if (window.pid != front || !window_list::IsVisible(window)) continue;
    const int32_t layer = window.layer;
    if (layer == window_list::kNormalLayer || layer == window_list::kModalPanelLayer) {
      return window.id;
    }
    const bool floats = layer > window_list::kNormalLayer && layer < window_list::kModalPanelLayer;
    if (floats && palette == 0) palette = window.id;
  }
  return palette;
}

LentFocus::LentFocus(Session& session, RecoveryNotes& notes, int32_t pid, uint32_t window)
    : session_(session), notes_(notes), pid_(pid), window_(window) {
  const int32_t front = session_.FrontPid();
  if (front == pid_) return;
  notes_.Set(this, {{kLoan, {pid_, window_}}});
  HandOver(session_, front, FrontWindow(session_), pid_, window_);
}

LentFocus::~LentFocus() {
  GiveBack(session_, pid_, window_);
  notes_.Set(this, {});
}

void LentFocus::Recover(Session& session, const Note& note) {
  if (note.kind != kLoan || note.values.size() != 2) return;
  GiveBack(session, static_cast<int32_t>(note.values[0]), static_cast<uint32_t>(note.values[1]));
}

}  // namespace backseat::quartz
