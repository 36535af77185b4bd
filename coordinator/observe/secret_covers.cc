#include "coordinator/observe/secret_covers.h"

#include "common/model/windows.h"

namespace backseat {

void SecretCovers::Note(const v1::Window& window) {
  constexpr size_t kMostNoted = 256;
  const std::scoped_lock lock(mutex_);
  if (std::ranges::any_of(noted_,
                          [&](const Noted& one) { return SameIdentity(one.window, window); }))
    return;
  if (noted_.size() == kMostNoted) noted_.erase(noted_.begin());
  noted_.push_back({window, {}});
}

std::vector<v1::Rect> SecretCovers::In(const ipc::v1::Target& target, const WindowList& list) {
  std::unique_lock lock(mutex_);
  std::vector<Noted> noted = noted_;
  lock.unlock();
  std::vector<v1::Rect> covers;
  for (Noted& one : noted) {
    const WindowFacts* live = list.Find(one.window);
    if (live == nullptr || (target.has_window() && !SameIdentity(target.window(), one.window)))
      continue;
    ipc::v1::InspectRequest request;
    *request.mutable_target()->mutable_window() = live->window();
    request.set_tree(true);
    const auto read = input_.Call(request);
    if (read.ok() && read->tree().quality() != v1::TREE_QUALITY_UNAVAILABLE) {
      one.covers.clear();
      for (const ipc::v1::Node& node : read->tree().nodes()) {
        if (node.holds_secret() && node.element().has_bounds())
          one.covers.push_back(node.element().bounds());
      }
      lock.lock();
      std::ranges::replace_if(
          noted_, [&](const Noted& old) { return SameIdentity(old.window, one.window); }, one);
      lock.unlock();
    }
    covers.insert(covers.end(), one.covers.begin(), one.covers.end());
  }
  return covers;
}

}  // namespace backseat
