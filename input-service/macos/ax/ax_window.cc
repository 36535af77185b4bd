#include "input-service/macos/ax/ax_window.h"

#include <algorithm>
#include <array>
#include <map>

#include "common/base/status_macros.h"
#include "input-service/macos/ax/ax_queries.h"
#include "input-service/macos/ax/ax_vocabulary.h"

namespace backseat::ax {
namespace {

using Handles = std::vector<Handle>;

// After these, asking more of the app is pointless.
bool IsFatal(const absl::Status& status) {
  return absl::IsDeadlineExceeded(status) || absl::IsPermissionDenied(status);
}

// An app that merely does not offer something has answered.
template <typename T>
absl::StatusOr<T> OrNothing(absl::StatusOr<T> answer) {
  if (answer.ok() || IsFatal(answer.status())) return answer;
  return T();
}

class AxWindow final : public AccessibleWindow {
 public:
  AxWindow(Api& api, v1::Window window, WindowSetting setting, Handles roots)
      : api_(api),
        window_(std::move(window)),
        setting_(std::move(setting)),
        roots_(std::move(roots)) {}

  Handles Roots() const override { return roots_; }
  std::vector<DesktopRect> Surfaces() const override { return setting_.surfaces; }
  TreeQuirks quirks() const override {
    return {.choosing = Choosing::kOpenAndClick,
            .layering = Layering::kAskWindow,
            .closed_menus_work = true,
            .scrolls_into_view = setting_.chromium,
            .fills_in_late = setting_.chromium,
            .context_menu_by_action = setting_.chromium};
  }

  absl::StatusOr<std::vector<std::optional<Facts>>> Describe(std::span<const Handle> handles,
                                                             Detail detail,
                                                             Instant deadline) override {
    std::vector<std::optional<Facts>> answers;
    for (const Handle& handle : handles) {
      absl::StatusOr<Facts> facts = DescribeOne(handle, detail, deadline);
      if (IsFatal(facts.status())) return facts.status();
      answers.push_back(facts.ok() ? std::optional(*std::move(facts)) : std::nullopt);
    }
    return answers;
  }

  absl::StatusOr<Handles> Ancestors(const Handle& handle, Instant deadline) override {
    return OrNothing(AncestorsOf(api_, handle, deadline));
  }

  absl::StatusOr<std::optional<Handles>> AskForFocus(Instant deadline) override {
    ASSIGN_OR_RETURN(Handles focused, OrNothing(ElementsOf(api_, api_.App(window_.pid()),
                                                           "AXFocusedUIElement", deadline)));
    if (focused.empty()) return std::optional(focused);
    // The app's focus may be in another of its windows.
    ASSIGN_OR_RETURN(const Handles line, Ancestors(focused.front(), deadline));
    if (std::ranges::find_first_of(line, roots_) == line.end()) focused.clear();
    return std::optional(focused);
  }

  absl::StatusOr<std::optional<Handle>> ElementAt(const Handle& /*within*/, DesktopPoint point,
                                                  Instant deadline) override {
    ASSIGN_OR_RETURN(const Handle found, OrNothing(api_.ElementAt(window_.pid(), point, deadline)));
    return found.empty() ? std::nullopt : std::optional(found);
  }

  absl::StatusOr<TextState> ReadText(const Handle& handle, Instant deadline) override {
    ASSIGN_OR_RETURN(const Attributes read,
                     api_.Read(handle, std::array{"AXValue", "AXSelectedTextRange"}, deadline));
    const auto text = read.Get<std::string>("AXValue");
    return TextState{text, FromUtf16(text, read.Get<Range>("AXSelectedTextRange"))};
  }

  absl::Status Apply(const Handle& handle, const Change& change, Instant deadline) override {
    absl::Status status =
        std::visit([&](const auto& kind) { return Make(handle, kind, deadline); }, change);
    return absl::IsAborted(status) ? absl::FailedPreconditionError(status.message()) : status;
  }

 private:
  absl::StatusOr<Facts> DescribeOne(const Handle& handle, Detail detail, Instant deadline) {
    ASSIGN_OR_RETURN(const Attributes read, api_.Read(handle, FactAttributes(), deadline));
    Facts facts = FactsOf(read);
    if (facts.native_role.empty()) return absl::AbortedError("the element is gone");
    facts.handle = handle;
    facts.frames_window |= facts.role == "text" && facts.name == window_.title();
    if (detail == Detail::kPlace || (facts.Is(State::kHidden) && detail != Detail::kAll))
      return facts;
    ASSIGN_OR_RETURN(facts.children, ChildrenOf(facts, deadline));
    if (detail == Detail::kOutline) return facts;

    if (const auto label = read.Get<Handles>("AXTitleUIElement");
        facts.name.empty() && !label.empty()) {
      ASSIGN_OR_RETURN(const Attributes of_label,
                       OrNothing(api_.Read(label.front(), std::array{"AXValue"}, deadline)));
      facts.name = of_label.Get<std::string>("AXValue");
    }
    ASSIGN_OR_RETURN(actions_[handle], OrNothing(api_.Actions(handle, deadline)));
    for (const std::string& native : actions_[handle]) {
      facts.actions.push_back(ActionName(native, facts));
    }
    RETURN_IF_ERROR(AddAbilities(facts, deadline));
    return facts;
  }

  absl::StatusOr<Handles> ChildrenOf(const Facts& facts, Instant deadline) {
    if (facts.HasRole({"text", "image"}) || facts.frames_window) {
      // An item of the menu bar frames the window, and still has its menu.
      if (facts.role != "menuitem") return Handles();
    }
    if (facts.HasRole({"table", "tree", "list"})) {
      ASSIGN_OR_RETURN(
          const Attributes shown,
          OrNothing(api_.Read(facts.handle,
                              std::array{"AXHeader", "AXVisibleRows", "AXVisibleChildren"},
                              deadline)));
      const auto* rows = shown.Find<Handles>("AXVisibleRows");
      if (rows == nullptr) rows = shown.Find<Handles>("AXVisibleChildren");
      if (rows != nullptr) {
        auto children = shown.Get<Handles>("AXHeader");
        children.insert(children.end(), rows->begin(), rows->end());
        return children;
      }
    }
    ASSIGN_OR_RETURN(Handles children,
                     OrNothing(ElementsOf(api_, facts.handle, "AXChildren", deadline)));
    // The Apple menu comes first. It can shut the Mac down, and is no part of any window.
    if (facts.role == "menubar" && facts.handle == roots_.back() && !children.empty()) {
      children.erase(children.begin());
    }
    return children;
  }

  absl::Status AddAbilities(Facts& facts, Instant deadline) {
    const bool takes_text = facts.role == "textbox" || facts.native_role == "AXComboBox";
    if (!takes_text && !facts.number) return absl::OkStatus();
    ASSIGN_OR_RETURN(const bool settable,
                     OrNothing(api_.IsSettable(facts.handle, "AXValue", deadline)));
    if (facts.number) {
      facts.abilities.Set(Ability::kSetNumber, settable);
      return absl::OkStatus();
    }
    facts.states.Set(settable ? State::kEditable : State::kReadonly);
    // Chromium reads back text that it never gave to the page, so there it is typed.
    facts.abilities.Set(Ability::kEditText, settable && !setting_.chromium);
    return absl::OkStatus();
  }

  absl::Status Make(const Handle& handle, const change::Invoke& invoke, Instant deadline) {
    const std::vector<std::string>& offered = actions_[handle];
    if (invoke.index >= offered.size())
      return absl::FailedPreconditionError("it has no such action");
    absl::Status status = api_.Perform(handle, offered[invoke.index], deadline);
    if (!absl::IsFailedPrecondition(status)) return status;
    // AppKit also answers "failed" or "unsupported" for actions that it has carried out.
    return absl::UnknownError(
        "the app reported an error, but may have acted all the same; observe before you try again");
  }
  absl::Status Make(const Handle& handle, const change::SetText& set, Instant deadline) {
    return api_.Write(handle, "AXValue", set.text, deadline);
  }
  absl::Status Make(const Handle& handle, const change::ReplaceText& replace, Instant deadline) {
    RETURN_IF_ERROR(Make(handle, change::SelectText{replace.range}, deadline));
    return api_.Write(handle, "AXSelectedText", replace.text, deadline);
  }
  absl::Status Make(const Handle& handle, const change::SelectText& select, Instant deadline) {
    ASSIGN_OR_RETURN(const TextState now, ReadText(handle, deadline));
    return api_.Write(handle, "AXSelectedTextRange", ToUtf16(now.text, select.range), deadline);
  }
  absl::Status Make(const Handle& handle, const change::SetNumber& set, Instant deadline) {
    return api_.Write(handle, "AXValue", set.number, deadline);
  }
  absl::Status Make(const Handle& handle, const change::SelectChild& select, Instant deadline) {
    ASSIGN_OR_RETURN(const Handles children, ElementsOf(api_, handle, "AXChildren", deadline));
    if (select.index >= children.size())
      return absl::FailedPreconditionError("it has no such child");
    return api_.Write(children[select.index], "AXSelected", true, deadline);
  }
  absl::Status Make(const Handle& handle, const change::ScrollIntoView& /*scroll*/,
                    Instant deadline) {
    return api_.Perform(handle, "AXScrollToVisible", deadline);
  }

  Api& api_;
  const v1::Window window_;
  const WindowSetting setting_;
  const Handles roots_;
  // The app's own names, as they were when an Invoke's index was chosen.
  std::map<Handle, std::vector<std::string>> actions_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<AccessibleWindow>> OpenWindow(Api& api, const v1::Window& window,
                                                             WindowSetting setting,
                                                             Instant deadline) {
  ASSIGN_OR_RETURN(const Handle own, FindWindow(api, window.pid(), window.id(), deadline));
  ASSIGN_OR_RETURN(
      const Attributes app,
      OrNothing(api.Read(api.App(window.pid()),
                         std::array{"AXChildren", "AXMenuBar", "AXMainWindow"}, deadline)));
  Handles roots{own};
  // An open context menu hangs from the app. It is this window's if it is one of its surfaces.
  for (const Handle& child :
       setting.surfaces.size() > 1 ? app.Get<Handles>("AXChildren") : Handles()) {
    ASSIGN_OR_RETURN(const Attributes read, OrNothing(api.Read(child, FactAttributes(), deadline)));
    const Facts facts = FactsOf(read);
    if (facts.role == "menu" && facts.bounds &&
        std::any_of(
            setting.surfaces.begin(), setting.surfaces.end() - 1,
            [&](const DesktopRect& popup) { return popup.Contains(facts.bounds->Center()); })) {
      roots.push_back(child);
    }
  }
  // The menu bar's commands go to the main window, so no other window may offer them.
  if (app.Get<Handles>("AXMainWindow") == Handles{own}) {
    std::ranges::copy(app.Get<Handles>("AXMenuBar"), std::back_inserter(roots));
  }
  // The caller's title may be an earlier one.
  ASSIGN_OR_RETURN(const Attributes named,
                   OrNothing(api.Read(own, std::array{"AXTitle"}, deadline)));
  v1::Window live = window;
  if (const auto title = named.Get<std::string>("AXTitle"); !title.empty()) live.set_title(title);
  return std::make_unique<AxWindow>(api, std::move(live), std::move(setting), std::move(roots));
}

}  // namespace backseat::ax
