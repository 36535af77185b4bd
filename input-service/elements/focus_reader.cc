#include "input-service/elements/focus_reader.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "input-service/elements/tree_reader.h"

namespace backseat {
namespace {

constexpr size_t kMostInnerElements = 100;
constexpr int kCellEditorDepth = 2;

bool IsPage(const std::optional<Facts>& facts) { return facts && facts->role == "document"; }

bool IsShownDialog(const std::optional<Facts>& facts) {
  return facts && facts->HasRole({"dialog", "alertdialog"}) && !facts->Is(State::kHidden);
}

}  // namespace

absl::Status FocusReader::Open(Instant deadline) {
  if (window_) return absl::OkStatus();
  ASSIGN_OR_RETURN(window_, accessibility_.Open(target_, deadline));
  lags_ = window_->quirks().fills_in_late;
  return absl::OkStatus();
}

absl::StatusOr<std::optional<Facts>> FocusReader::Locate(const Handle& likely, Duration patience) {
  const Instant deadline = clock_.Now() + patience;
  // Popups may have come and gone.
  window_.reset();
  RETURN_IF_ERROR(Open(deadline));
  if (!likely.empty()) {
    ASSIGN_OR_RETURN(std::optional<Facts> focus, IfFocused(likely, Detail::kShown, deadline));
    if (focus) return focus;
  }
  return FindFocus(*window_, deadline);
}

absl::StatusOr<std::optional<Control>> FocusReader::Find(const Handle& likely, Duration patience) {
  ASSIGN_OR_RETURN(std::optional<Facts> focus, Locate(likely, patience));
  if (!focus) return std::nullopt;
  Control control{.facts = *std::move(focus)};
  RETURN_IF_ERROR(LookAround(control, clock_.Now() + patience));
  return control;
}

absl::StatusOr<bool> FocusReader::Holds(const Handle& control) {
  const Instant deadline = clock_.Now() + kTreeTime;
  RETURN_IF_ERROR(Open(deadline));
  ASSIGN_OR_RETURN(const auto focus, IfFocused(control, Detail::kOutline, deadline));
  return focus.has_value();
}

absl::StatusOr<std::optional<Facts>> FocusReader::IfFocused(const Handle& control, Detail detail,
                                                            Instant deadline) {
  ASSIGN_OR_RETURN(const auto answers, window_->Describe({&control, 1}, detail, deadline));
  const std::optional<Facts>& facts = answers.front();
  if (!facts || !ClaimsFocus(*facts)) return std::nullopt;
  // A container goes on claiming the focus when that moves inside it.
  if (!facts->children.empty() && !facts->Is(State::kEditable)) return std::nullopt;
  if (!lags_) return facts;

  // A page's control goes on claiming it beside the address bar, under the browser's own dialog,
  // and on a tab left behind.
  ASSIGN_OR_RETURN(const std::optional<Facts> bar, FocusedAddressBar(*window_, deadline));
  if (bar && bar->handle != control) return std::nullopt;
  const Handle top = window_->Roots().front();
  ASSIGN_OR_RETURN(const auto tops, window_->Describe({&top, 1}, Detail::kOutline, deadline));
  const std::optional<Facts>& root = tops.front();
  if (!root) return std::nullopt;
  ASSIGN_OR_RETURN(const auto layers, window_->Describe(root->children, Detail::kPlace, deadline));
  if (std::ranges::any_of(layers, IsShownDialog)) return std::nullopt;
  ASSIGN_OR_RETURN(const bool in_window, IsInWindow(control, deadline));
  if (!in_window) return std::nullopt;
  return facts;
}

absl::StatusOr<bool> FocusReader::IsShown(const Handle& control) {
  const Instant deadline = clock_.Now() + kTreeTime;
  RETURN_IF_ERROR(Open(deadline));
  ASSIGN_OR_RETURN(const auto answers, window_->Describe({&control, 1}, Detail::kPlace, deadline));
  const std::optional<Facts>& facts = answers.front();
  if (!facts || facts->Is(State::kHidden)) return false;
  return lags_ ? IsInWindow(control, deadline) : true;
}

absl::StatusOr<TextState> FocusReader::ReadText(const Handle& control) {
  const Instant deadline = clock_.Now() + kTreeTime;
  RETURN_IF_ERROR(Open(deadline));
  return window_->ReadText(control, deadline);
}

absl::StatusOr<std::optional<std::string>> FocusReader::ReadInnerText(const Handle& control) {
  const Instant deadline = clock_.Now() + kTreeTime;
  RETURN_IF_ERROR(Open(deadline));
  std::string text;
  size_t count = 0;
  for (std::vector<Handle> level = {control}; !level.empty();) {
    count += level.size();
    if (count > kMostInnerElements) return std::nullopt;
    ASSIGN_OR_RETURN(const auto answers, window_->Describe(level, Detail::kAll, deadline));
    level.clear();
    for (const std::optional<Facts>& facts : answers) {
      if (!facts) continue;
      absl::StrAppend(&text, facts->name, "\n", facts->text, "\n");
      level.insert(level.end(), facts->children.begin(), facts->children.end());
    }
  }
  return text;
}

absl::StatusOr<std::optional<TextState>> FocusReader::ReadCellEditor(const Facts& control) {
  if (!control.HasRole({"table", "gridcell"})) return std::nullopt;
  const Instant deadline = clock_.Now() + kTreeTime;
  RETURN_IF_ERROR(Open(deadline));
  // The editor is the last child of the sheet's document, and holds a paragraph.
  ASSIGN_OR_RETURN(std::vector<Handle> line, window_->Ancestors(control.handle, deadline));
  if (control.role == "table") line.insert(line.begin(), control.handle);
  if (line.size() < 2) return std::nullopt;
  Handle next = line[1];
  for (int depth = 0; depth <= kCellEditorDepth && next != line[0]; ++depth) {
    ASSIGN_OR_RETURN(const auto answers, window_->Describe({&next, 1}, Detail::kOutline, deadline));
    const std::optional<Facts>& facts = answers.front();
    if (facts && facts->role == "paragraph" && ClaimsFocus(*facts)) {
      return window_->ReadText(next, deadline);
    }
    if (!facts || facts->children.empty()) break;
    next = facts->children.back();
  }
  return std::nullopt;
}

absl::StatusOr<bool> FocusReader::IsInWindow(const Handle& control, Instant deadline) {
  ASSIGN_OR_RETURN(const std::vector<Handle> line, window_->Ancestors(control, deadline));
  const std::vector<Handle> roots = window_->Roots();
  return std::ranges::find_first_of(line, roots) != line.end();
}

absl::Status FocusReader::LookAround(Control& control, Instant deadline) {
  ASSIGN_OR_RETURN(std::vector<Handle> line, window_->Ancestors(control.facts.handle, deadline));
  line.erase(std::ranges::find(line, window_->Roots().front()), line.end());
  ASSIGN_OR_RETURN(const auto around, window_->Describe(line, Detail::kPlace, deadline));
  const auto is_editor = [](const std::optional<Facts>& facts) {
    return facts && facts->Is(State::kEditable) && ClaimsFocus(*facts);
  };
  if (control.facts.role == "generic" && !around.empty() && is_editor(around.front())) {
    ASSIGN_OR_RETURN(auto whole, window_->Describe({line.data(), 1}, Detail::kShown, deadline));
    if (std::optional<Facts>& editor = whole.front()) {
      control.part = std::exchange(control.facts, *std::move(editor)).handle;
    }
  }
  for (const std::optional<Facts>& facts : around) {
    if (!lags_ && facts && facts->role == "generic") control.wrappers.push_back(facts->handle);
  }
  control.is_beside_page = lags_ && !IsPage(control.facts) && std::ranges::none_of(around, IsPage);
  const auto dialog = std::ranges::find_if(around, IsShownDialog);
  if (dialog == around.end()) return absl::OkStatus();
  control.dialog = line[dialog - around.begin()];
  control.stops_page = lags_ && std::none_of(dialog, around.end(), IsPage);
  return absl::OkStatus();
}

}  // namespace backseat
