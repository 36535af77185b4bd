#include "coordinator/access/stored_results.h"

#include <algorithm>

#include "common/base/status_macros.h"
#include "common/state/journal/receipt.h"

namespace backseat {
namespace {

v1::Observation OnlyBound(const v1::Observation& whole) {
  v1::ObservationStatement bound;
  BindObservation(whole, bound);
  v1::Observation bare = whole;
  if (whole.has_window()) *bare.mutable_window() = bound.window();
  bare.mutable_image()->clear_data();
  bare.clear_elements();
  bare.clear_focus();
  bare.clear_tree_problem();
  bare.clear_tree_text();
  bare.clear_tree_diff();
  bare.clear_found();
  bare.clear_element_text();
  bare.clear_blocked_by();
  return bare;
}

}  // namespace

bool ShowsDenied(const Caller& caller, const v1::ActionResult& result, const std::string& actor) {
  if (caller.SeesEveryApp()) return false;
  const auto denied = [&](const v1::Window& window) {
    return window.id() != 0 && !caller.MaySee(window, actor);
  };
  const auto step_denied = [&](const v1::StepResult& step) {
    return denied(step.window()) || std::ranges::any_of(step.app().windows(), denied);
  };
  const auto shows_denied = [&](const v1::Observation& seen) {
    return denied(seen.window()) || denied(seen.blocked_by());
  };
  const auto approval_denied = [&](const v1::Approval& approval) {
    const v1::Observation& seen = approval.observation();
    return shows_denied(seen) || (seen.has_display() && !caller.MaySeeDisplay(actor));
  };
  // Only a caller without lists acts on a display, so no list masked that picture.
  return (result.observation().has_display() && !caller.MaySeeDisplay(actor)) ||
         shows_denied(result.observation()) || std::ranges::any_of(result.looks(), shows_denied) ||
         denied(result.blocked_by()) || std::ranges::any_of(result.opened_windows(), denied) ||
         std::ranges::any_of(result.steps(), step_denied) ||
         std::ranges::any_of(result.approvals(), approval_denied);
}

void HideDenied(const Caller& caller, v1::ActionResult& result) {
  const bool blind = !caller.Has(Scope::kObserve) && result.has_observation();
  if (!blind && !ShowsDenied(caller, result, caller.name())) return;
  v1::ActionStatement bound;
  BindResult(result, bound);
  *result.mutable_steps() = bound.steps();
  if (result.has_observation()) *result.mutable_observation() = OnlyBound(result.observation());
  for (v1::Observation& look : *result.mutable_looks()) look = OnlyBound(look);
  for (v1::Approval& approval : *result.mutable_approvals()) approval.clear_observation();
  result.clear_opened_windows();
  result.clear_blocked_by();
  result.set_message("the policy now denies what this result showed, so that is left out");
  result.set_content_removed(true);
}

bool MaySee(const Caller& caller, const v1::JournalEntry& entry) {
  if (caller.SeesEveryApp() || entry.statement().has_operation()) return true;
  const std::string& actor = entry.statement().caller();
  if (entry.spent().has_display() && !caller.MaySeeDisplay(actor)) return false;
  if (ShowsDenied(caller, entry.result(), actor)) return false;
  const v1::Observation& seen = ObservationOf(entry);
  // A launch or a refusal tells of whichever apps its own caller could see.
  return seen.has_window() ? caller.MaySee(seen.window(), actor) : actor == caller.name();
}

absl::Status NarrowTo(const Caller& caller, v1::JournalFilter& filter) {
  if (caller.Has(Scope::kAdmin)) return absl::OkStatus();
  if (!filter.caller().empty() && filter.caller() != caller.name()) {
    return Denied("reading another caller's actions needs the scope admin");
  }
  filter.set_caller(caller.name());
  return absl::OkStatus();
}

absl::Status ReadJournalAs(const Caller& caller, const std::filesystem::path& state_dir,
                           v1::ReadJournalRequest request, JournalReader reader) {
  RETURN_IF_ERROR(NarrowTo(caller, *request.mutable_filter()));
  reader.may_see = [&caller](const v1::JournalEntry& entry) { return MaySee(caller, entry); };
  return ReadJournal(state_dir, request, reader);
}

}  // namespace backseat
