#include "input-service/focus/disturbance_log.h"

#include "absl/strings/str_cat.h"

namespace backseat {
namespace {

// Longer than a batch and its refresh can take.
constexpr Duration kKeptFor = std::chrono::minutes(10);

std::string Describe(v1::DisturbanceKind kind, bool repaired) {
  switch (kind) {
    case v1::DISTURBANCE_KIND_FOCUS_TAKEN:
      return absl::StrCat("a window of the app took the person's focus",
                          repaired ? ", and it was given back" : ", and it was not given back");
    case v1::DISTURBANCE_KIND_WINDOW_RAISED:
      return absl::StrCat("a window of the app rose above the person's",
                          repaired ? ", and theirs was put back on top" : ", and stayed there");
    default:
      return absl::StrCat("the app grabbed the person's ",
                          kind == v1::DISTURBANCE_KIND_POINTER_GRABBED ? "pointer" : "keyboard",
                          repaired ? ", and they have it back"
                                   : "; close its menu or release the held button to give it back");
  }
}

}  // namespace

void DisturbanceLog::Add(const std::string& dispatch_id, v1::DisturbanceKind kind, Instant now) {
  std::erase_if(entries_, [&](const auto& old) { return now - old.second.last > kKeptFor; });
  Entry& entry = entries_[dispatch_id];
  entry.kinds[kind] = State::kOpen;
  entry.last = now;
}

void DisturbanceLog::MarkRepaired(v1::DisturbanceKind kind) { Close(kind, State::kRepaired); }

void DisturbanceLog::GiveUp(v1::DisturbanceKind kind) { Close(kind, State::kGivenUp); }

void DisturbanceLog::Close(v1::DisturbanceKind kind, State state) {
  for (auto& [id, entry] : entries_) {
    const auto found = entry.kinds.find(kind);
    if (found != entry.kinds.end() && found->second == State::kOpen) found->second = state;
  }
}

std::vector<v1::Disturbance> DisturbanceLog::Of(const std::string& dispatch_id) const {
  std::vector<v1::Disturbance> disturbances;
  const auto entry = entries_.find(dispatch_id);
  if (entry == entries_.end()) return disturbances;
  for (const auto& [kind, state] : entry->second.kinds) {
    v1::Disturbance& disturbance = disturbances.emplace_back();
    disturbance.set_kind(kind);
    disturbance.set_repaired(state == State::kRepaired);
    disturbance.set_message(Describe(kind, disturbance.repaired()));
  }
  return disturbances;
}

}  // namespace backseat
