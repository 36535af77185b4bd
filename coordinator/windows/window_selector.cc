#include "coordinator/windows/window_selector.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/error_reason.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "coordinator/access/caller.h"

namespace backseat {
namespace {

// A status travels percent-encoded in metadata, of which clients take 8 KB.
constexpr size_t kListBytes = 2000;

v1::HiddenReason WhyPassedOver(const WindowFacts& facts, const v1::WindowSelector& selector) {
  return selector.id() != 0 ? WhyBarred(facts) : facts.window().hidden_reason();
}

const char* Explain(v1::HiddenReason reason) {
  switch (reason) {
    case v1::HIDDEN_REASON_LAYER:
      return "is on another layer, as panels and menus are: select it by id";
    case v1::HIDDEN_REASON_TRANSPARENT:
      return "is transparent: select it by id";
    case v1::HIDDEN_REASON_NOT_SHAREABLE:
      return "is not shareable";
    case v1::HIDDEN_REASON_OFF_SCREEN:
      return "is off screen: restore it, or bring it to this workspace";
    case v1::HIDDEN_REASON_TOO_SMALL:
      return "is too small, under 120x90: select it by id";
    case v1::HIDDEN_REASON_UNTITLED:
      return "is untitled beside other windows of its app: select it by id";
    case v1::HIDDEN_REASON_OUT_OF_REACH:
      return "is a Wayland app that is out of reach: have it quit, and start it again with launch "
             "or `backseat run`";
    default:
      return "is Backseat's own window";
  }
}

std::string Enumerate(const std::vector<std::string>& items) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    if (text.size() > kListBytes) return absl::StrCat(text, "; and ", items.size() - i, " more");
    absl::StrAppend(&text, i == 0 ? "" : "; ", items[i]);
  }
  return text;
}

std::string Enumerate(const std::vector<v1::Window>& windows) {
  std::vector<std::string> items;
  std::ranges::transform(windows, std::back_inserter(items), Describe);
  return Enumerate(items);
}

// Never by a title or a part of a name, which would let a caller search what it may not see.
bool NamesDenied(const WindowList& list, const v1::WindowSelector& selector) {
  return list.apps.Denies(selector.app()) ||
         std::ranges::any_of(list.denied, [&](const v1::Window& denied) {
           return selector.id() == denied.id() ||
                  (selector.pid() != 0 && selector.pid() == denied.pid());
         });
}

absl::Status ExplainNoMatch(const WindowList& list, const v1::WindowSelector& selector) {
  if (NamesDenied(list, selector)) return AppDenied();
  std::vector<std::string> passed_over;
  bool only_unshareable = true;
  for (const WindowFacts& facts : list.windows) {
    if (!Matches(selector, facts.window())) continue;
    const v1::HiddenReason reason = WhyPassedOver(facts, selector);
    passed_over.push_back(absl::StrCat(Describe(facts.window()), " ", Explain(reason), " (",
                                       v1::HiddenReason_Name(reason), ")"));
    only_unshareable &= reason == v1::HIDDEN_REASON_NOT_SHAREABLE;
  }
  if (passed_over.empty()) {
    const std::string usable = Enumerate(ListWindows(list, {}, false));
    return WithReason(
        absl::NotFoundError(absl::StrCat(
            "no window", list.apps.AllowsAll() ? "" : " that the policy allows", " matches",
            usable.empty() ? ", and none is open" : "; choose among ", usable)),
        "WINDOW_NOT_FOUND");
  }
  const std::string message = "only hidden windows match: " + Enumerate(passed_over);
  return only_unshareable
             ? WithReason(absl::FailedPreconditionError(message), "WINDOW_NOT_SHAREABLE")
             : WithReason(absl::NotFoundError(message), "WINDOW_HIDDEN");
}

}  // namespace

std::vector<v1::Window> ListWindows(const WindowList& list, const v1::WindowSelector& filter,
                                    bool include_hidden) {
  std::vector<v1::Window> listed;
  for (const WindowFacts& facts : list.windows) {
    const bool shown = WhyPassedOver(facts, filter) == v1::HIDDEN_REASON_UNSPECIFIED;
    if ((shown || include_hidden) && Matches(filter, facts.window()))
      listed.push_back(facts.window());
  }
  return listed;
}

absl::StatusOr<v1::Window> SelectWindow(const WindowList& list,
                                        const v1::WindowSelector& selector) {
  const std::vector<v1::Window> matches = ListWindows(list, selector, false);
  if (matches.empty()) return ExplainNoMatch(list, selector);
  if (std::ranges::all_of(matches, [&](const auto& one) { return SameProcess(one, matches[0]); })) {
    return matches[0];
  }
  return WithReason(
      absl::InvalidArgumentError("windows of several processes match; give the id of one: " +
                                 Enumerate(matches)),
      "WINDOW_AMBIGUOUS");
}

absl::StatusOr<DisplayView> SelectDisplay(const WindowList& list,
                                          const v1::DisplaySelector& selector) {
  if (list.windows_only) return NoDisplayPictures();
  std::vector<uint32_t> ids;
  for (const v1::Display& display : list.displays) {
    if (!selector.has_id() || selector.id() == display.id()) return DisplayView{display, list.apps};
    ids.push_back(display.id());
  }
  return WithReason(
      absl::NotFoundError(absl::StrCat("display.id ", selector.id(),
                                       " is no display; choose among ", absl::StrJoin(ids, ", "))),
      "DISPLAY_NOT_FOUND");
}

std::string Describe(const v1::Window& window) {
  return absl::StrCat("window ", window.id(), " (", Quote(window.app(), 30), ", pid ", window.pid(),
                      ", ", Quote(window.title(), 60), ")");
}

absl::StatusOr<ipc::v1::Target> TargetOf(absl::StatusOr<v1::Window> window) {
  ipc::v1::Target target;
  ASSIGN_OR_RETURN(*target.mutable_window(), std::move(window));
  return target;
}

absl::StatusOr<ipc::v1::Target> TargetOf(absl::StatusOr<DisplayView> view) {
  RETURN_IF_ERROR(view.status());
  ipc::v1::Target target;
  *target.mutable_display() = std::move(view->display);
  if (!view->apps.AllowsAll()) *target.mutable_apps() = view->apps.ToProto();
  return target;
}

DesktopRect BoundsOf(const ipc::v1::Target& target) {
  return DesktopRect::From(target.has_window() ? target.window().bounds()
                                               : target.display().bounds());
}

absl::StatusOr<ipc::v1::Target> FindAgain(const WindowList& list, const ipc::v1::Target& target) {
  if (target.has_display()) {
    v1::DisplaySelector selector;
    selector.set_id(target.display().id());
    return TargetOf(SelectDisplay(list, selector));
  }
  const WindowFacts* found = list.Find(target.window());
  if (found != nullptr && IsReachable(*found)) return TargetOf(found->window());
  const auto is_target = [&](const v1::Window& one) { return SameIdentity(one, target.window()); };
  if (std::ranges::any_of(list.denied, is_target)) return AppDenied();
  return WithReason(absl::NotFoundError(absl::StrCat(
                        "window ", target.window().id(),
                        found == nullptr ? " has closed" : " has closed or left the screen",
                        "; list the windows to find another")),
                    "WINDOW_GONE");
}

const v1::Window* OwnerOf(const v1::Window& dialog, const WindowList& list) {
  const WindowFacts* own = list.Find(dialog);
  const bool is_dialog = dialog.modal() || (own != nullptr && own->dialog());
  const v1::Window* owner = nullptr;
  for (const WindowFacts& facts : list.windows) {
    const v1::Window& window = facts.window();
    const bool is_main = window.hidden_reason() == v1::HIDDEN_REASON_UNSPECIFIED &&
                         window.owner_id() == 0 && !window.modal() && !facts.dialog();
    if (dialog.owner_id() == 0 ? is_dialog && is_main && SameProcess(window, dialog)
                               : window.id() == dialog.owner_id()) {
      // The other may be the person's.
      if (owner != nullptr) return nullptr;
      owner = &window;
    }
  }
  return owner;
}

std::vector<v1::Window> OpenedWindows(const WindowList& before, const WindowList& after,
                                      const ipc::v1::Target& target) {
  std::vector<v1::Window> opened;
  for (const WindowFacts& facts : after.windows) {
    const v1::Window& window = facts.window();
    if (!IsReachable(facts) || window.hidden_reason() == v1::HIDDEN_REASON_LAYER ||
        window.hidden_reason() == v1::HIDDEN_REASON_TRANSPARENT) {
      continue;
    }
    const WindowFacts* earlier = before.Find(window);
    const bool related = target.has_display() || SameProcess(window, target.window()) ||
                         DescendsFrom(after.windows, window, target.window().id());
    if (related && (earlier == nullptr || !IsReachable(*earlier))) opened.push_back(window);
  }
  return opened;
}

}  // namespace backseat
