#include "input-service/commands/clipboard_turns.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace backseat {
namespace {

using Turn = ClipboardTurns::Turn;

// How long an app that is not hung takes to act on input: as a rule, and at most.
constexpr Duration kUsualDelay = std::chrono::milliseconds(200);
constexpr Duration kLongestDelay = std::chrono::seconds(2);
// Between the reads of one paste, and from a copy key to the copy.
constexpr Duration kShortGap = std::chrono::milliseconds(500);
// For this long after a batch, what its app does unasked is the batch's doing.
constexpr Duration kAnswersFor = std::chrono::seconds(15);
constexpr Duration kKeptFor = std::chrono::hours(1);

bool EndedBefore(const Turn& turn, Duration span, Instant now) {
  return turn.ended && now - *turn.ended >= span;
}

}  // namespace

bool Turn::OwesRead(Instant now) const {
  return loan && !loan->last_read && now - loan->since < kAnswersFor;
}

void ClipboardTurns::NoteStep(AppKey app, const ipc::v1::DispatchRequest& request,
                              const ClipboardUse& use, bool has_copy, Instant now) {
  const std::string& caller = request.clipboard().caller();
  // The rest of a slow paste must not get the person's content in place of its text, unless the
  // caller asks for that very thing.
  for (auto& [other, turn] : turns_) {
    if (!turn.loan || turn.loan->open || (app != other && app != kEveryApp)) continue;
    const bool is_others = turn.rights.caller() != caller;
    if (use.pastes || (use.presses && turn.loan->finished && has_copy)) turn.loan.reset();
    // Another caller must neither paste the text nor let the person's content take its place.
    if (turn.loan && is_others) turn.loan->text.clear();
  }
  Turn& turn = turns_[app];
  turn.rights = request.clipboard();
  turn.dispatch_id = request.dispatch_id();
  turn.shares_copies = SharesCopies(request);
  turn.last_step = now;
  turn.ended.reset();
  if (use.presses) {
    turn.last_press = now;
    turn.presses_ended.reset();
    turn.person_pastes_until = {};
  }
  if (use.copies) turn.awaits_copy_until = now + kShortGap;
}

void ClipboardTurns::EndLoans(const std::string& caller) {
  for (Turn& turn : std::views::values(turns_)) {
    if (turn.rights.caller() == caller && turn.loan && !turn.loan->open) turn.loan.reset();
  }
}

void ClipboardTurns::EndBatch(const std::string& dispatch_id, Instant now) {
  for (Turn& turn : std::views::values(turns_)) {
    if (turn.dispatch_id != dispatch_id) continue;
    turn.ended = now;
    if (!turn.presses_ended) turn.presses_ended = now;
  }
}

void ClipboardTurns::NoteInput(AppKey app, PersonsInput input, Instant now) {
  std::erase_if(turns_, [&](const auto& entry) {
    const auto& [key, turn] = entry;
    if (key == kEveryApp) return turn.ended.has_value();
    return key == app && !turn.loan && EndedBefore(turn, kAnswersFor, now);
  });
  Turn* turn = Find(app, now);
  if (turn == nullptr) return;
  turn->touched = now;
  const auto has_rested = [&](Duration span) {
    return turn->presses_ended && now - *turn->presses_ended >= span;
  };
  bool may_paste = false;
  switch (input) {
    case PersonsInput::kPasteKeys:
      turn->pasted = now;
      may_paste = true;
      break;
    case PersonsInput::kCopyKeys:
      turn->person_copies_until = now + kLongestDelay;
      break;
    case PersonsInput::kInMenu:
      turn->commanded = now;
      may_paste = true;
      break;
    case PersonsInput::kClick:
      turn->commanded = now;
      may_paste = has_rested(turn->loan ? kLongestDelay : Duration::zero());
      break;
    case PersonsInput::kOtherKey:
      turn->commanded = now;
      // Mere typing must not open the person's clipboard to a paste of the caller's that is late.
      may_paste =
          turn->loan ? turn->loan->finished && has_rested(kAnswersFor) : has_rested(kLongestDelay);
      break;
  }
  if (may_paste && now - turn->last_press >= kUsualDelay) {
    turn->person_pastes_until = now + kLongestDelay;
  }
}

void ClipboardTurns::NoteRead(AppKey app, Instant now) {
  Turn* turn = Find(app, now);
  if (turn != nullptr && now < turn->person_pastes_until) {
    turn->person_pastes_until = now + kShortGap;
  }
}

void ClipboardTurns::ForgetIf(const std::function<bool(AppKey)>& has_ended, Instant now) {
  std::erase_if(turns_, [&](const auto& entry) {
    const auto& [app, turn] = entry;
    if (app == kEveryApp) return EndedBefore(turn, kAnswersFor, now);
    return (turn.ended && has_ended(app)) || (!turn.loan && EndedBefore(turn, kKeptFor, now));
  });
}

const Turn* ClipboardTurns::Paster(AppKey app, Instant now) {
  const Turn* turn = Find(app, now);
  return turn != nullptr && now >= turn->person_pastes_until ? turn : nullptr;
}

const Turn* ClipboardTurns::Selector(AppKey app, Instant now) {
  const Turn* turn = Find(app, now);
  if (turn == nullptr || EndedBefore(*turn, kAnswersFor, now)) return nullptr;
  return turn->touched + kUsualDelay < turn->last_step ? turn : nullptr;
}

const Turn* ClipboardTurns::TakeCopier(AppKey app, Instant now) {
  Turn* turn = Find(app, now);
  if (turn == nullptr || EndedBefore(*turn, kAnswersFor, now)) return nullptr;
  if (now < turn->person_copies_until) {
    // Some apps claim the clipboard twice for one copy.
    turn->person_copies_until = std::min(turn->person_copies_until, now + kUsualDelay);
    return nullptr;
  }
  if (now < std::exchange(turn->awaits_copy_until, {})) return turn;
  return turn->commanded + kUsualDelay < turn->last_press || turn->commanded == Instant() ? turn
                                                                                          : nullptr;
}

std::vector<Turn> ClipboardTurns::Alert(const std::function<bool(int32_t pid)>& is_busy,
                                        Instant now) const {
  std::vector<Turn> alert;
  for (const Turn& turn : std::views::values(turns_)) {
    const Loan* loan = turn.loan.get();
    if (!EndedBefore(turn, kAnswersFor, now) ||
        (loan != nullptr && (!loan->finished || is_busy(loan->pid)))) {
      alert.push_back(turn);
    }
  }
  return alert;
}

bool ClipboardTurns::IsPersonPasting(AppKey app, Instant now) {
  const Turn* turn = Find(app, now);
  return turn != nullptr && now < turn->pasted + kShortGap && now < turn->person_pastes_until;
}

bool ClipboardTurns::AwaitsCopy(const std::string& caller, Instant now) const {
  return std::ranges::any_of(std::views::values(turns_), [&](const Turn& turn) {
    return turn.rights.caller() == caller && now < turn.awaits_copy_until;
  });
}

Turn* ClipboardTurns::Find(AppKey app, Instant now) {
  const auto own = turns_.find(app);
  const auto every = turns_.find(kEveryApp);
  Turn* turn = own == turns_.end() ? nullptr : &own->second;
  if (every == turns_.end() || EndedBefore(every->second, kAnswersFor, now)) return turn;
  const bool own_counts =
      turn != nullptr && (turn->loan || turn->last_step >= every->second.last_step);
  return own_counts ? turn : &every->second;
}

}  // namespace backseat
