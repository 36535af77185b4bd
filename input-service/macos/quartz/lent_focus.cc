#include "input-service/macos/quartz/lent_focus.h"

#include <algorithm>
#include <cstring>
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

std::vector<uint32_t> PopupsOf(Session& session, uint32_t id) {
  const std::vector<window_list::ListedWindow> windows = session.Windows(false);
  const window_list::ListedWindow* window = window_list::FindWindow(windows, id);
  if (window == nullptr) return {};
  std::vector<uint32_t> popups;
  for (const window_list::ListedWindow& part : window_list::AttachmentsOf(windows, *window)) {
    const window_list::Role role = window_list::RoleOf(windows, part);
    if (role == window_list::Role::kMenu || role == window_list::Role::kPopover)
      popups.push_back(part.id);
  }
  std::ranges::sort(popups);
  return popups;
}

}  // namespace

FocusRecord FocusRecordFor(uint32_t window, bool gained) {
  FocusRecord record = RecordFor(window, 0x0D);
  record[0x8A] = gained ? 1 : 2;
  return record;
}

FocusRecord KeyRecordFor(uint32_t window) {
  FocusRecord record = RecordFor(window, 1);
  std::memcpy(&record[0x20], &kNowhere, sizeof kNowhere);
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

FocusLender::Share::~Share() {
  std::this_thread::sleep_until(last_input_ + kTimeToOpenMenu);
  const std::scoped_lock lock(lender_.mutex_);
  --lender_.loans_.at(window_).shares;
  lender_.EndThoseThatAreOver();
  lender_.changed_.notify_all();
}

FocusLender::FocusLender(Session& session, ax::Api& ax, RecoveryNotes& notes)
    : session_(session), ax_(ax), notes_(notes), watcher_([this] { Watch(); }) {}

FocusLender::~FocusLender() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
    EndThoseThatAreOver();
    changed_.notify_all();
  }
  watcher_.join();
}

std::unique_ptr<FocusLender::Share> FocusLender::Lend(int32_t pid, uint32_t window,
                                                      const TargetState& state) {
  if (!session_.CanSendFocus() || session_.FrontPid() == pid) return nullptr;
  const uint32_t key = ax::KeyWindowOf(ax_, pid, ax::QuestionDeadline()).value_or(window);
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = loans_.try_emplace(window, Loan{pid});
  Loan& loan = entry->second;
  if (is_new) {
    notes_.Set(&loan, {{kLoan, {pid, window}}});
    loan.earlier_popups = PopupsOf(session_, window);
  }
  const bool has_keys = IsPartOf(key, window, state);
  if (loan.shares == 0 && !has_keys) {
    loan.former = key;
    session_.SendFocus(pid, FocusRecordFor(key, false));
    std::this_thread::sleep_for(kTimeToLose);
  }
  // A press, even on no place, would close a menu.
  if (loan.shares == 0 && !Focus(pid, has_keys ? key : window, /*by_press=*/state.popups.empty())) {
    EndThoseThatAreOver();
    return nullptr;
  }
  ++loan.shares;
  return std::make_unique<Share>(*this, window);
}

void FocusLender::Recover(const Note& note) {
  if (note.kind != kLoan || note.values.size() != 2) return;
  End(static_cast<uint32_t>(note.values[1]), {static_cast<int32_t>(note.values[0])});
}

bool FocusLender::Focus(int32_t pid, uint32_t window, bool by_press) {
  if (!session_.SendFocus(pid, FocusRecordFor(window, true))) return false;
  std::this_thread::sleep_for(kTimeToGain);
  return !by_press || session_.SendFocus(pid, KeyRecordFor(window));
}

void FocusLender::End(uint32_t window, const Loan& loan) {
  // A person who has switched to the app keeps it.
  if (session_.FrontPid() == loan.pid) return;
  session_.SendFocus(loan.pid, FocusRecordFor(window, false));
  if (loan.former == 0) return;
  std::this_thread::sleep_for(kTimeToLose);
  Focus(loan.pid, loan.former, /*by_press=*/true);
  session_.SendFocus(loan.pid, FocusRecordFor(loan.former, false));
}

void FocusLender::EndThoseThatAreOver() {
  std::erase_if(loans_, [this](const auto& entry) {
    const auto& [window, loan] = entry;
    if (loan.shares > 0 ||
        (!stopping_ && !std::ranges::includes(loan.earlier_popups, PopupsOf(session_, window))))
      return false;
    End(window, loan);
    notes_.Set(&loan, {});
    return true;
  });
}

void FocusLender::Watch() {
  std::unique_lock lock(mutex_);
  const auto lingers = [](const auto& entry) { return entry.second.shares == 0; };
  while (!stopping_) {
    changed_.wait(lock, [&] { return stopping_ || std::ranges::any_of(loans_, lingers); });
    changed_.wait_for(lock, kTimeToOpenMenu, [this] { return stopping_; });
    EndThoseThatAreOver();
  }
}

}  // namespace backseat::quartz
