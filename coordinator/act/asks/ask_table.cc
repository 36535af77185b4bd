#include "coordinator/act/asks/ask_table.h"

#include "absl/strings/str_cat.h"
#include "common/base/error_reason.h"
#include "common/crypto/digest.h"
#include "coordinator/ops/limits.h"

namespace backseat {
namespace {

constexpr Duration kEndedAskStays = std::chrono::minutes(10);
constexpr size_t kMostAsksKept = 4096;

v1::Ask WithoutPicture(const v1::Ask& ask) {
  v1::Ask outline = ask;
  if (ask.has_proposal()) {
    outline.mutable_proposal()->clear_observation();
    outline.mutable_proposal()->clear_steps();
    outline.mutable_proposal()->clear_clipboard_text();
  }
  return outline;
}

}  // namespace

absl::StatusOr<std::string> AskTable::Open(v1::Ask ask, Duration lifetime) {
  const std::scoped_lock lock(mutex_);
  Expire();
  size_t waiting = 0;
  for (const Entry& entry : entries_) {
    if (entry.ask.caller() != ask.caller()) continue;
    if (!ask.has_proposal() && !entry.ask.has_proposal() &&
        entry.ask.request_id() == ask.request_id())
      return entry.ask.id();
    waiting += entry.waits() ? 1 : 0;
  }
  if (waiting >= limits::kWaitingAsksPerCaller) {
    return WithReason(
        absl::ResourceExhaustedError(absl::StrCat(
            waiting, " asks of this caller wait for a person already; wait for those")),
        "RATE_LIMITED");
  }
  ask.set_id(RandomHex(8));
  ask.set_state(v1::ASK_STATE_WAITING);
  *ask.mutable_ask_time() = ToProto(clock_.WallNow());
  *ask.mutable_expire_time() =
      ToProto(clock_.WallNow() + std::chrono::duration_cast<WallTime::duration>(lifetime));
  Announce(ask);
  return entries_.emplace_back(Entry{std::move(ask), clock_.Now() + lifetime}).ask.id();
}

std::vector<v1::Ask> AskTable::Select(const std::function<bool(const v1::Ask&)>& wanted,
                                      bool with_picture) {
  const std::scoped_lock lock(mutex_);
  Expire();
  std::vector<v1::Ask> asks;
  for (const Entry& entry : entries_) {
    if (wanted(entry.ask)) asks.push_back(with_picture ? entry.ask : WithoutPicture(entry.ask));
  }
  return asks;
}

v1::Ask AskTable::Await(const std::string& id, const Cancellation& cancellation, Instant deadline) {
  std::unique_lock lock(mutex_);
  const auto has_ended = [&] { return Find(id) == nullptr || !Find(id)->waits(); };
  cancellation.Wait(changed_, lock, has_ended, deadline);
  Expire();
  return Snapshot(id);
}

v1::Ask AskTable::End(const std::string& id, v1::AskState state, const std::string& by,
                      const std::string& note) {
  const std::scoped_lock lock(mutex_);
  Expire();
  if (Entry* entry = Find(id); entry != nullptr && entry->waits()) Close(*entry, state, by, note);
  return Snapshot(id);
}

void AskTable::EndHelp(const std::string& by, const std::string& note) {
  const std::scoped_lock lock(mutex_);
  Expire();
  for (Entry& entry : entries_) {
    if (entry.waits() && !entry.ask.has_proposal()) Close(entry, v1::ASK_STATE_YES, by, note);
  }
}

void AskTable::WithdrawAll() {
  const std::scoped_lock lock(mutex_);
  for (Entry& entry : entries_) {
    if (entry.waits()) Close(entry, v1::ASK_STATE_WITHDRAWN, "", "");
  }
}

void AskTable::Settle(const std::string& id, v1::AskState state) {
  const std::scoped_lock lock(mutex_);
  Entry* entry = Find(id);
  if (entry == nullptr) return;
  entry->settled = true;
  entry->ask.set_state(state);
  changed_.notify_all();
}

v1::Ask AskTable::AwaitSettled(const std::string& id, const Cancellation& cancellation,
                               Instant deadline) {
  std::unique_lock lock(mutex_);
  const auto is_settled = [&] { return Find(id) == nullptr || Find(id)->settled; };
  cancellation.Wait(changed_, lock, is_settled, deadline);
  return Snapshot(id);
}

void AskTable::Sweep() {
  const std::scoped_lock lock(mutex_);
  Expire();
}

AskTable::Entry* AskTable::Find(const std::string& id) {
  const auto found =
      std::ranges::find_if(entries_, [&](const Entry& one) { return one.ask.id() == id; });
  return found == entries_.end() ? nullptr : &*found;
}

v1::Ask AskTable::Snapshot(const std::string& id) {
  if (const Entry* entry = Find(id)) return WithoutPicture(entry->ask);
  v1::Ask forgotten;
  forgotten.set_id(id);
  forgotten.set_state(v1::ASK_STATE_WITHDRAWN);
  return forgotten;
}

void AskTable::Close(Entry& entry, v1::AskState state, const std::string& by,
                     const std::string& note) {
  entry.ask = WithoutPicture(entry.ask);
  entry.ask.set_state(state);
  entry.ask.set_answered_by(by);
  entry.ask.set_note(note);
  entry.until = clock_.Now() + kEndedAskStays;
  entry.settled = state != v1::ASK_STATE_YES || !entry.ask.has_proposal();
  Announce(entry.ask);
  changed_.notify_all();
}

void AskTable::Announce(const v1::Ask& ask) {
  v1::Event event;
  event.mutable_ask_changed()->set_id(ask.id());
  event.mutable_ask_changed()->set_state(ask.state());
  events_.Publish(std::move(event));
}

void AskTable::Expire() {
  const Instant now = clock_.Now();
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    if (entry->waits() && now >= entry->until) Close(*entry, v1::ASK_STATE_TIMED_OUT, "", "");
    const bool is_old = !entry->waits() && (now >= entry->until || entries_.size() > kMostAsksKept);
    entry = is_old ? entries_.erase(entry) : std::next(entry);
  }
}

}  // namespace backseat
