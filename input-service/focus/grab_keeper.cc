#include "input-service/focus/grab_keeper.h"

#include <utility>

namespace backseat {

void GrabKeeper::NoteBatch(const SeatView& view) {
  spared_.clear();
  if (!view.pointer_grabbed && !view.keyboard_grabbed) {
    in_doubt_ = false;
  } else if (tried_.empty()) {
    in_doubt_ = true;
  }
}

void GrabKeeper::NoteGesture() {
  in_doubt_ = true;
  spared_ = harmless_;
}

GrabKeeper::Verdict GrabKeeper::Judge(const SeatView& view,
                                      const std::map<uint64_t, uint64_t>& menus) {
  // A grab that ended as the menus were freed was theirs.
  Verdict verdict = std::exchange(suspected_, {});
  if (view.pointer_grabbed) verdict.took_pointer = 0;
  if (view.keyboard_grabbed) verdict.took_keyboard = 0;
  if (menus.empty() || (!view.pointer_grabbed && !view.keyboard_grabbed)) {
    tried_.clear();
    harmless_.clear();
    for (const auto& [menu, target] : menus) harmless_.insert(menu);
    return verdict;
  }
  for (const auto& [menu, target] : menus) {
    if (!spared_.contains(menu) && tried_.insert(menu).second) verdict.to_free.insert(menu);
  }
  if (verdict.to_free.empty() && in_doubt_) return verdict;
  Verdict& blame = verdict.to_free.empty() ? verdict : suspected_;
  if (view.pointer_grabbed) blame.took_pointer = menus.begin()->second;
  if (view.keyboard_grabbed) blame.took_keyboard = menus.begin()->second;
  return verdict;
}

}  // namespace backseat
