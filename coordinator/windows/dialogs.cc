#include "coordinator/windows/dialogs.h"

#include <algorithm>

namespace backseat {
namespace {

bool Blocks(const WindowList& list, const JudgedWindow& judged, const v1::Window& window) {
  const v1::Window& dialog = judged.window;
  // A popup may call itself modal, as GTK's box for type-ahead does, but gets its window's input.
  const bool is_popup = dialog.hidden_reason() == v1::HIDDEN_REASON_LAYER;
  if (!dialog.modal() || is_popup || !judged.reachable() || dialog.id() == window.id() ||
      DescendsFrom(list, window, dialog.id())) {
    return false;
  }
  // One without an owner blocks its whole app, but for other modal dialogs.
  return dialog.owner_id() == 0 ? SameProcess(dialog, window) && !window.modal()
                                : DescendsFrom(list, dialog, window.id());
}

}  // namespace

bool DescendsFrom(const WindowList& list, const v1::Window& window, uint64_t ancestor) {
  uint64_t owner = window.owner_id();
  // Bounded, because apps can make owners go round in a circle.
  for (size_t hops = 0; owner != 0 && hops < list.windows.size(); ++hops) {
    if (owner == ancestor) return true;
    const auto next = std::ranges::find(list.windows, owner,
                                        [](const JudgedWindow& one) { return one.window.id(); });
    owner = next == list.windows.end() ? 0 : next->window.owner_id();
  }
  return false;
}

std::optional<v1::Window> BlockingDialog(const WindowList& list, const v1::Window& window) {
  std::optional<v1::Window> last;
  for (const JudgedWindow& judged : list.windows) {
    if (Blocks(list, judged, window) && (!last || Blocks(list, judged, *last))) {
      last = judged.window;
    }
  }
  return last;
}

std::vector<v1::Window> OpenedWindows(const WindowList& before, const WindowList& after,
                                      const ipc::v1::Target& target) {
  std::vector<v1::Window> opened;
  for (const JudgedWindow& judged : after.windows) {
    const v1::Window& window = judged.window;
    if (!judged.reachable() || window.hidden_reason() == v1::HIDDEN_REASON_LAYER ||
        window.hidden_reason() == v1::HIDDEN_REASON_TRANSPARENT) {
      continue;
    }
    const JudgedWindow* earlier = before.Find(window);
    const bool related = target.has_display() || SameProcess(window, target.window()) ||
                         DescendsFrom(after, window, target.window().id());
    if (related && (earlier == nullptr || !earlier->reachable())) opened.push_back(window);
  }
  return opened;
}

}  // namespace backseat
