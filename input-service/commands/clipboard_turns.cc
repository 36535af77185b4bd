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
constexpr Duration kDoubtedFor = std::chrono::minutes(1);
constexpr Duration kKeptFor = std::chrono::hours(1);

bool EndedBefore(const Turn& turn, Duration span, Instant now) {
  return turn.ended && now - *turn.ended >= span;
}

}  // namespace

void ClipboardTurns::NoteStep(AppKey app, const ipc::v1::Batch& request, const ClipboardUse& use,
                              bool has_copy, Instant now) {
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
    turn.nobody_pastes_until = IsPersonPasting(app, now) ? now + kShortGap : Instant();
    turn.person_pastes_until = {};
  }
}

void ClipboardTurns::BeginStep(AppKey app, const ClipboardUse& use, bool app_lags, bool sees_reads,
                               Instant now) {
  Turn& turn = turns_.at(app);
  const bool was_owed = turn.step && turn.step->is_owed;
  turn.step = {use, app_lags, was_owed || (use.pastes && sees_reads), use.is_announced};
  if (use.copies) turn.awaits_copy_until = Instant::max();
  if (was_owed || !turn.step->is_owed) return;
  if (!turn.ExpectsPaste(now) && std::exchange(turn.owed, 0) > 0) {
    turn.doubted_until = std::max(turn.doubted_until, turn.possible_until);
  }
  ++turn.owed;
  turn.expected_until = now + kAnswersFor;
  turn.possible_until = now + kKeptFor;
}

void ClipboardTurns::EndLoans(const std::string& caller) {
  for (Turn& turn : std::views::values(turns_)) {
    if (turn.rights.caller() == caller && turn.loan && !turn.loan->open) turn.loan.reset();
  }
}

std::vector<const Turn*> ClipboardTurns::StartEvents(const std::string& dispatch_id, Instant now) {
  std::vector<const Turn*> overtaken;
  for (Turn& turn : std::views::values(turns_)) {
    if (turn.dispatch_id != dispatch_id || !turn.IsPressing()) continue;
    if (std::exchange(turn.step->waits, false) && now < turn.person_pastes_until) {
      overtaken.push_back(&turn);
    }
  }
  return overtaken;
}

void ClipboardTurns::EndStep(const std::string& dispatch_id, StepEnd end, Instant now) {
  for (Turn& turn : std::views::values(turns_)) {
    if (turn.dispatch_id != dispatch_id || !turn.step) continue;
    const Turn::Step step = *std::exchange(turn.step, std::nullopt);
    const bool was_sent = end != StepEnd::kNotSent;
    turn.awaits_copy_until = std::min(turn.awaits_copy_until, now + kShortGap);
    if (!was_sent && step.is_owed && turn.owed > 0) --turn.owed;
    if (!was_sent || !step.use.presses) continue;
    const bool is_behind = step.app_lags || end == StepEnd::kUnread;
    turn.acted = end == StepEnd::kRead && !is_behind ? now : now + kUsualDelay;
    turn.surely_acted = now + (is_behind ? kLongestDelay : kShortGap);
    if (!is_behind) {
      // It has read the keys, so it pastes soon or never.
      turn.expected_until = std::min(turn.expected_until, turn.last_press + kLongestDelay);
      turn.possible_until = turn.expected_until;
    } else if (!step.is_owed &&
               (step.use.pastes || step.use.is_opaque || end == StepEnd::kUnread)) {
      turn.doubted_until = std::max(turn.doubted_until, now + kDoubtedFor);
    }
  }
}

void ClipboardTurns::EndBatch(const std::string& dispatch_id, Instant now) {
  EndStep(dispatch_id, StepEnd::kSent, now);
  for (Turn& turn : std::views::values(turns_)) {
    if (turn.dispatch_id == dispatch_id) turn.ended = now;
  }
}

void ClipboardTurns::NoteInput(AppKey app, PersonsInput input, Instant now) {
  std::erase_if(turns_, [&](const auto& entry) {
    const auto& [key, turn] = entry;
    if (key == kEveryApp) return turn.ended.has_value();
    return key == app && !turn.loan && !turn.MayOwePaste(now) &&
           EndedBefore(turn, kAnswersFor, now);
  });
  Turn* turn = Find(app, now);
  if (turn == nullptr) return;
  turn->touched = now;
  if (input == PersonsInput::kCopyKeys) {
    turn->person_copies_until = now + kLongestDelay;
    return;
  }
  if (input == PersonsInput::kPasteKeys) {
    turn->pasted = now;
  } else {
    (input == PersonsInput::kTyping ? turn->typed : turn->commanded) = now;
  }
  bool is_theirs = false;
  if (input == PersonsInput::kPasteKeys || input == PersonsInput::kInMenu) {
    const bool goes_first = input == PersonsInput::kPasteKeys && turn->step && turn->step->waits;
    is_theirs =
        (goes_first || !turn->IsPressing()) && now >= turn->acted && !turn->ExpectsPaste(now);
  } else {
    const auto has_rested = [&](Duration span) {
      return !turn->IsPressing() && now >= turn->acted + span;
    };
    // Most clicks and keys paste nothing, and must not spoil a paste of the caller's.
    const bool counts = input == PersonsInput::kClick
                            ? has_rested(turn->loan ? kLongestDelay : Duration::zero())
                            : (turn->loan ? turn->loan->finished && has_rested(kAnswersFor)
                                          : has_rested(kLongestDelay));
    if (!counts || turn->ExpectsPaste(now)) return;
    is_theirs = !turn->MayOwePaste(now);
  }
  (is_theirs ? turn->person_pastes_until : turn->nobody_pastes_until) = now + kLongestDelay;
}

void ClipboardTurns::NoteRead(AppKey app, Instant now) {
  Turn* turn = Find(app, now);
  if (turn == nullptr) return;
  if (now < turn->person_pastes_until) {
    turn->person_pastes_until = now + (turn->MayOwePaste(now) ? kUsualDelay : kShortGap);
    turn->nobody_pastes_until = now + kShortGap;
  } else if (turn->owed == 1) {
    turn->owed = 0;
  } else if (turn->ExpectsPaste(now) && turn->expected_until < turn->possible_until) {
    // A page reads as often as it likes for one paste, so reads do not tell how many are left.
    turn->expected_until = now + kAnswersFor;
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
  // Typing copies in Vim, but is the less likely cause while a press of the caller's is fresh.
  if (!turn->IsPressing() && turn->typed > turn->surely_acted) return nullptr;
  return turn->commanded + kUsualDelay < turn->last_press || turn->commanded == Instant() ? turn
                                                                                          : nullptr;
}

std::vector<Turn> ClipboardTurns::Alert(const std::function<bool(int32_t pid)>& is_busy,
                                        Instant now) const {
  std::vector<Turn> alert;
  for (const Turn& turn : std::views::values(turns_)) {
    const Loan* loan = turn.loan.get();
    if (!EndedBefore(turn, kAnswersFor, now) || turn.MayYetPaste(now) ||
        (loan != nullptr && is_busy(loan->pid))) {
      alert.push_back(turn);
    }
  }
  return alert;
}

bool ClipboardTurns::IsPersonPasting(AppKey app, Instant now) {
  const Turn* turn = Find(app, now);
  return turn != nullptr && now < turn->pasted + kShortGap &&
         now < std::max(turn->person_pastes_until, turn->nobody_pastes_until);
}

bool ClipboardTurns::AwaitsRead(AppKey app, Instant now) {
  const Turn* turn = Find(app, now);
  return turn != nullptr && !turn->step && turn->owed == 1 &&
         now < turn->last_press + kLongestDelay && turn->expected_until < turn->possible_until;
}

std::vector<AppKey> ClipboardTurns::Owing(Instant now) const {
  std::vector<AppKey> owing;
  for (const auto& [app, turn] : turns_) {
    if (turn.IsPressing() || (turn.owed > 0 && now < turn.possible_until)) owing.push_back(app);
  }
  return owing;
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
