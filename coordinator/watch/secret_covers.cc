#include "coordinator/watch/secret_covers.h"

#include "common/model/windows.h"
#include "common/os/files.h"

namespace backseat {
namespace {

constexpr size_t kMostNoted = 256;
// After this, a window whose fields are empty no longer costs a tree for each frame.
constexpr Duration kTimeToType = std::chrono::seconds(30);
// Pixels may lag behind the tree.
constexpr Duration kTimeToHide = std::chrono::milliseconds(300);

}  // namespace

void SecretCovers::Recall(const std::filesystem::path& file) {
  ipc::v1::SecretFields kept;
  if (!kept.ParseFromString(ReadFile(file).value_or(""))) return;
  for (const auto& field : kept.fields()) Note(field.window());
}

void SecretCovers::Note(const v1::Window& window) {
  const std::scoped_lock lock(mutex_);
  auto noted = std::ranges::find_if(
      noted_, [&](const Noted& one) { return SameIdentity(one.window, window); });
  if (noted == noted_.end()) {
    if (noted_.size() == kMostNoted) noted_.erase(noted_.begin());
    noted = noted_.emplace(noted_.end());
  }
  noted->window = window;
  noted->typed_at = SystemClock().Now();
}

std::vector<SecretCovers::Noted> SecretCovers::Read(
    const ipc::v1::Target& target, const std::function<const v1::Window*(const Noted&)>& wanted) {
  std::unique_lock lock(mutex_);
  const std::vector<Noted> before = noted_;
  lock.unlock();
  std::vector<Noted> now;
  for (const Noted& old : before) {
    const v1::Window* window = wanted(old);
    if (window == nullptr || (target.has_window() && !SameIdentity(target.window(), *window)))
      continue;
    ipc::v1::InspectRequest request;
    *request.mutable_target()->mutable_window() = *window;
    request.set_tree(true);
    const auto read = input_.Call(request);
    const std::scoped_lock again(mutex_);
    const auto noted = std::ranges::find_if(
        noted_, [&](const Noted& one) { return SameIdentity(one.window, *window); });
    if (noted == noted_.end()) continue;
    if (absl::IsNotFound(read.status()) ||
        (read.ok() && read->tree().quality() != v1::TREE_QUALITY_UNAVAILABLE))
      noted->covers.clear();
    if (read.ok()) {
      for (const ipc::v1::Node& node : read->tree().nodes()) {
        if (!node.element().has_bounds()) continue;
        if (node.holds_secret()) noted->covers.push_back(node.element().bounds());
        if (node.shows_secret()) noted->shown_at = SystemClock().Now();
      }
    }
    now.push_back(*noted);
  }
  return now;
}

std::vector<v1::Rect> SecretCovers::In(const ipc::v1::Target& target, const WindowList& list) {
  const auto if_open = [&](const Noted& one) {
    const WindowFacts* live = list.Find(one.window);
    return live == nullptr ? nullptr : &live->window();
  };
  std::vector<v1::Rect> covers;
  for (const Noted& one : Read(target, if_open))
    covers.insert(covers.end(), one.covers.begin(), one.covers.end());
  return covers;
}

absl::StatusOr<ipc::v1::NextFrameResponse> SecretCovers::Sift(
    const ipc::v1::Target& target, absl::StatusOr<ipc::v1::NextFrameResponse> next) {
  if (!next.ok() || !next->has_frame()) return next;
  const Instant now = SystemClock().Now();
  const auto is_shown = [&](const Noted& one) {
    return one.shown_at && now < *one.shown_at + kTimeToHide;
  };
  const auto if_in_doubt = [&](const Noted& one) {
    return !one.covers.empty() || now < one.typed_at + kTimeToType || is_shown(one) ? &one.window
                                                                                    : nullptr;
  };
  if (std::ranges::none_of(Read(target, if_in_doubt), is_shown)) return next;
  return absl::AbortedError(
      "a stored secret is shown in the clear; frames go on once it is hidden");
}

}  // namespace backseat
