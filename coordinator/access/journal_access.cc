#include "coordinator/access/journal_access.h"

#include "coordinator/access/stored_results.h"

namespace backseat {
namespace {

bool MaySee(const Caller& caller, const v1::JournalEntry& entry) {
  if (caller.SeesEveryApp()) return true;
  const std::string& actor = entry.statement().caller();
  if (entry.spent().has_display() && !caller.MaySeeDisplay(actor)) return false;
  if (ShowsDenied(caller, entry.result(), actor)) return false;
  const v1::Observation& seen = ObservationOf(entry);
  // A launch or a refusal tells of whichever apps its own caller could see.
  return seen.has_window() ? caller.MaySee(seen.window(), actor) : actor == caller.name();
}

}  // namespace

absl::Status ReadJournalAs(const Caller& caller, const std::filesystem::path& state_dir,
                           v1::ReadJournalRequest request, JournalReader reader) {
  if (!caller.Has(Scope::kAdmin)) {
    const std::string& named = request.filter().caller();
    if (!named.empty() && named != caller.name()) {
      return Denied("reading another caller's actions needs the scope admin");
    }
    request.mutable_filter()->set_caller(caller.name());
  }
  reader.may_see = [&caller](const v1::JournalEntry& entry) { return MaySee(caller, entry); };
  return ReadJournal(state_dir, request, reader);
}

}  // namespace backseat
