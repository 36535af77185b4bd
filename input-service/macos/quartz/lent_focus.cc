#include "input-service/macos/quartz/lent_focus.h"

#include <algorithm>
#include <thread>

#include "common/macos/attachments.h"
#include "input-service/macos/ax/ax_queries.h"

namespace backseat::quartz {
namespace {

constexpr const char* kLoan = "quartz-focus";
// An app drops a record that comes while it still handles the loss of the focus.
constexpr Duration kTimeToLose = std::chrono::milliseconds(120);
constexpr Duration kTimeToGain = std::chrono::milliseconds(50);
constexpr Duration kTimeToOpenMenu = std::chrono::milliseconds(100);

FocusRecord RecordFor(uint32_t window, uint8_t type) {
  FocusRecord record{};
  record[0x04] = 0xF8;
  record[0x08] = type;
  for (size_t i = 0; i < 4; ++i) record.at(0x3C + i) = static_cast<uint8_t>(window >> (8 * i));
  return record;
}

bool HasPopup(Session& session, uint32_t id) {
  const std::vector<window_list::ListedWindow> windows = session.Windows(false);
  const window_list::ListedWindow* window = window_list::FindWindow(windows, id);
  return window != nullptr &&
         std::ranges::any_of(window_list::AttachmentsOf(windows, *window), [&](const auto& part) {
           const window_list::Role role = window_list::RoleOf(windows, part);
           return role == window_list::Role::kMenu || role == window_list::Role::kPopover;
         });
}

}  // namespace

FocusRecord FocusRecordFor(uint32_t window, bool gained) {
  FocusRecord record = RecordFor(window, 0x0D);
  record[0x8A] = gained ? 1 : 2;
  return record;
}

FocusRecord KeyRecordFor(uint32_t window, bool down) {
  FocusRecord record = RecordFor(window, down ? 1 : 2);
  std::fill(record.begin() + 0x20, record.begin() + 0x30, 0xFF);
  record[0x3A] = 0x10;
  return record;
}

bool IsPartOf(uint64_t other, uint32_t window, const TargetState& state) {
  return other == window || std::ranges::count(state.popups, other, &Popup::id) > 0;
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

std::shared_ptr<LentFocus> LentFocus::For(Workbench& bench, int32_t pid, uint32_t window,
                                          const TargetState& state) {
  if (!bench.session.CanSendFocus() || bench.session.FrontPid() == pid) return nullptr;
  std::unique_lock lock(bench.mutex);
  std::erase_if(bench.loans, [](const auto& entry) { return entry.second.expired(); });
  if (std::shared_ptr<LentFocus> open = bench.loans[window].lock()) return open;
  // One batch at a time has a process, so nobody makes a second meanwhile.
  lock.unlock();
  auto loan = std::make_shared<LentFocus>(bench, pid, window, state);
  if (!loan->is_taken_) return nullptr;
  lock.lock();
  bench.loans[window] = loan;
  return loan;
}

LentFocus::LentFocus(Workbench& bench, int32_t pid, uint32_t window, const TargetState& state)
    : bench_(bench), pid_(pid), window_(window) {
  bench_.notes.Set(this, {{kLoan, {pid_, window_}}});
  const uint32_t key = ax::KeyWindowOf(bench_.ax, pid_, ax::QuestionDeadline()).value_or(window_);
  if (!IsPartOf(key, window_, state)) {
    former_ = key;
    bench_.session.SendFocus(pid_, FocusRecordFor(former_, false));
    std::this_thread::sleep_for(kTimeToLose);
  }
  // A click, even on no place, would close a menu.
  is_taken_ = Focus(former_ == 0 ? key : window_, /*by_click=*/state.popups.empty());
}

bool LentFocus::Focus(uint32_t window, bool by_click) {
  Session& session = bench_.session;
  if (!session.SendFocus(pid_, FocusRecordFor(window, true))) return false;
  std::this_thread::sleep_for(kTimeToGain);
  return !by_click || (session.SendFocus(pid_, KeyRecordFor(window, true)) &&
                       session.SendFocus(pid_, KeyRecordFor(window, false)));
}

LentFocus::~LentFocus() {
  Session& session = bench_.session;
  std::this_thread::sleep_until(last_input_ + kTimeToOpenMenu);
  // A person who has switched to the app keeps it. The loan of the next batch ends for a menu.
  if (session.FrontPid() != pid_ && !HasPopup(session, window_)) {
    session.SendFocus(pid_, FocusRecordFor(window_, false));
    if (former_ != 0) {
      std::this_thread::sleep_for(kTimeToLose);
      Focus(former_, /*by_click=*/true);
      session.SendFocus(pid_, FocusRecordFor(former_, false));
    }
  }
  bench_.notes.Set(this, {});
}

void LentFocus::Recover(Session& session, const Note& note) {
  if (note.kind != kLoan || note.values.size() != 2 || session.FrontPid() == note.values[0]) return;
  session.SendFocus(static_cast<int32_t>(note.values[0]),
                    FocusRecordFor(static_cast<uint32_t>(note.values[1]), false));
}

}  // namespace backseat::quartz
