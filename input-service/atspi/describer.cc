#include "input-service/atspi/describer.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "input-service/atspi/atspi_names.h"
#include "input-service/atspi/misplaced_popups.h"
#include "input-service/atspi/popovers.h"
#include "input-service/atspi/questions.h"
#include "input-service/atspi/visible_cells.h"

namespace backseat::atspi {
namespace {

// A table with more cells gives only those that show.
constexpr int64_t kMaxWholeTable = 400;
// Listing more children would keep an app busy for seconds, so it is asked for the first only.
constexpr int64_t kMaxChildren = 50'000;
constexpr int64_t kMaxChromiumChildren = 5'000;
constexpr int kFirstChildren = 1'000;

// What GTK 4 calls a widget that has no name, such as "GtkBox".
bool IsTypeName(const std::string& name) {
  return (name.starts_with("Gtk") || name.starts_with("Adw")) && name.size() > 3 &&
         absl::ascii_isupper(name[3]) && std::ranges::all_of(name, absl::ascii_isalnum);
}

// GTK 4 names a button that has a mnemonic twice, as in "_Retry Retry".
std::string WithoutEcho(const std::string& name) {
  const size_t half = name.size() / 2;
  const std::string echo = name.substr(std::min(half + 1, name.size()));
  const bool echoed = name.size() % 2 == 0 && !echo.empty() && name[half] == ' ' &&
                      absl::StrReplaceAll(name.substr(0, half), {{"_", ""}}) == echo;
  return echoed ? echo : name;
}

// Where it drops the underscore, only a button is sure to be such a case.
std::string Undoubled(const std::string& name) {
  const std::string half = name.substr(0, name.size() / 2);
  return !half.empty() && name == half + " " + half ? half : name;
}

// The calls about one element, and what has come of them. An app answers in the
// order of the calls, and handlers rely on that.
class Inquiry {
 public:
  Inquiry(Bus& bus, TreeContext& context, Popovers& popovers, MisplacedPopups& misplaced_popups,
          Detail detail, const Handle& handle)
      : bus_(bus),
        context_(context),
        popovers_(popovers),
        misplaced_popups_(misplaced_popups),
        detail_(detail) {
    facts_.handle = handle;
    const Reference reference = FromHandle(handle);
    is_sheet_cell_ = reference.cell.has_value();
    if (reference.object.name != context.app_name) return;
    Resolve(bus_, reference, [this](const BusObject& object) {
      object_ = object;
      if (auto known = context_.read_ahead.extract(object.path)) {
        read_ahead_ = std::move(known.mapped());
        OnRole(read_ahead_->role);
        OnStates(read_ahead_->states);
        return;
      }
      AskRole();
      AskStates(bus_, object_, [this](NativeStates states) { OnStates(states); });
    });
  }

  // Call once the bus has finished.
  absl::StatusOr<std::optional<Facts>> Finish(Instant deadline) {
    if (!alive_) return std::nullopt;
    if (is_large_table_ && facts_.bounds && !facts_.Is(State::kHidden)) {
      RETURN_IF_ERROR(FindVisibleCells(*facts_.bounds, deadline));
    }
    if (facts_.bounds && HasTwoScales() && context_.pages.Contains(object_)) {
      facts_.bounds = context_.InPixels().ToDesktop(context_.placement.ToApp(*facts_.bounds));
    }
    if (facts_.bounds && !drawn_by_gtk_) {
      facts_.bounds->x += context_.content_shift.x;
      facts_.bounds->y += context_.content_shift.y;
    }
    if (drawn_by_gtk_ || Speaks(Toolkit::kGtk3)) misplaced_popups_.CorrectGtk3(object_, facts_);
    if (Speaks(Toolkit::kQt)) misplaced_popups_.CorrectQt(object_, context_.placement, facts_);
    if (may_be_on_popup_ && !SpansAPopup()) facts_.states.Set(State::kHidden);
    if (!showing_ && !facts_.Is(State::kHidden)) {
      facts_.states.Set(facts_.bounds || IsBrowser() ? State::kOffscreen : State::kHidden);
    }
    const bool placeless = !facts_.bounds && detail_ != Detail::kOutline;
    if (placeless && facts_.role == "menubar") facts_.states.Set(State::kHidden);
    if (Speaks(Toolkit::kGtk4)) CorrectGtk4(placeless);
    CorrectMeaning();
    return std::move(facts_);
  }

 private:
  void CorrectGtk4(bool placeless) {
    facts_.name = IsTypeName(facts_.name) ? "" : WithoutEcho(facts_.name);
    if (facts_.role == "button") facts_.name = Undoubled(facts_.name);
    // Later versions call every box a group.
    const bool has_name = !facts_.name.empty() || detail_ < Detail::kShown;
    if (IsNative("grouping") && !has_name) facts_.role = "generic";
    if (placeless) DisownPlaceless();
    popovers_.Correct(object_, facts_);
    if (facts_.bounds && context_.keeps_old_places) {
      const AppOffset padding = context_.paddings.Around(object_);
      facts_.bounds->x += padding.x * context_.placement.scale;
      facts_.bounds->y += padding.y * context_.placement.scale;
    }
  }

  void CorrectMeaning() {
    // GTK 2 tells an item that holds a menu from a menu only by its action.
    if (facts_.role == "menu" && Speaks(Toolkit::kGtk2) &&
        std::ranges::count(facts_.actions, "click") > 0) {
      facts_.role = "menuitem";
    }
    if (facts_.role == "combobox" && !facts_.Is(State::kEditable)) {
      facts_.text = Speaks(Toolkit::kQt) ? facts_.name : chosen_;
    }
    // A page need not keep a spin button's number up with its text.
    if (double shown = 0; facts_.number && facts_.role == "spinbutton" && IsBrowser() &&
                          absl::SimpleAtod(facts_.text, &shown) && std::isfinite(shown)) {
      facts_.number->current = shown;
    }
    if (facts_.description.empty()) facts_.description = placeholder_;
  }

  bool Speaks(Toolkit toolkit) const { return context_.toolkit == toolkit; }
  bool IsBrowser() const { return Speaks(Toolkit::kChromium) || Speaks(Toolkit::kFirefox); }
  bool HasTwoScales() const {
    return Speaks(Toolkit::kChromium) && context_.placement.scale != context_.InPixels().scale;
  }
  bool IsRoot() const { return std::ranges::count(context_.roots, facts_.handle) > 0; }
  bool IsNative(absl::string_view role) const { return facts_.native_role == role; }

  // GTK 4 may name any other element by all that it holds, hidden texts in clear.
  bool IsNamedOnlyByTheApp() const {
    return facts_.HasRole({"window", "dialog", "alert", "generic", "group", "list", "listbox",
                           "table", "tree", "menu", "menubar", "tablist", "toolbar", "combobox"});
  }

  // The item of a closed menu keeps its last place, which another menu may cover.
  bool SpansAPopup() const {
    constexpr double kBorder = 8;
    const DesktopRect item = facts_.bounds.value_or(DesktopRect{});
    return std::ranges::any_of(context_.shape.popups, [&](const DesktopRect& popup) {
      return popup.Contains(item.Center()) && std::abs(item.x - popup.x) < kBorder &&
             std::abs(item.right() - popup.right()) < kBorder;
    });
  }

  // In GTK 4 such an element does not show, but a container may still hold one that does.
  void DisownPlaceless() {
    if (child_count_ == 0 || context_.keeps_old_places ||
        facts_.HasRole({"scrollbar", "button", "listitem", "tab", "tablist"})) {
      facts_.states.Set(State::kHidden);
    } else if (facts_.role == "generic" && detail_ != Detail::kAll) {
      facts_.name.clear();
      facts_.description.clear();
      facts_.actions.clear();
    }
  }

  void AskRole() {
    if (is_sheet_cell_) {
      facts_.role = "gridcell";
      facts_.native_role = "table cell";
      return;
    }
    bus_.Call(object_, atspi::kAccessible, "GetRole",
              [this](Message& reply) { OnRole(reply.Integer()); });
  }

  void OnRole(int64_t number) {
    const Role role = RoleOf(number);
    facts_.role = role.aria;
    facts_.native_role = role.native;
  }

  void RefineRole(NativeStates native) {
    // Outside browsers, "menu" is an item that holds a menu, or else a popup's list.
    if (IsNative("menu") && !IsBrowser() && native.Has(NativeState::kSelectable)) {
      facts_.role = "menuitem";
    }
    if (IsNative("label") && IsBrowser()) facts_.role = "generic";
    if (IsNative("frame") && !IsRoot()) facts_.role = "generic";
    facts_.floats = facts_.HasRole({"menu", "tooltip", "window", "dialog"});
    facts_.clips = IsNative("scroll pane") || IsNative("viewport") || IsNative("document web") ||
                   (Speaks(Toolkit::kQt) && facts_.HasRole({"list", "table", "tree"}));
    is_on_menu_ = facts_.HasRole({"menuitem", "menuitemcheckbox", "menuitemradio"});
    // GTK 3 has no element between a menu's item and the items that it opens.
    facts_.floats |= is_on_menu_ && !IsBrowser() && !Speaks(Toolkit::kGtk4);
  }

  void OnStates(NativeStates native) {
    alive_ = true;
    RefineRole(native);
    facts_.states = StatesOf(native, facts_);
    facts_.may_hide_text = MayHideText(context_.toolkit, facts_);
    // Chromium calls nothing enabled that is read-only, and nothing read-only that is disabled.
    if (Speaks(Toolkit::kChromium) && facts_.Is(State::kReadonly)) {
      facts_.states.Set(State::kDisabled, false);
    }
    const bool is_time =
        Speaks(Toolkit::kFirefox) && IsNative("panel") && facts_.Is(State::kEditable);
    if (is_time || (IsBrowser() && IsNative("date editor"))) {
      facts_.role = "group";
      facts_.abilities.Set(Ability::kSetDate);
      facts_.states.Set(State::kMultiline, false);
    }
    // GTK 4 tells only of a window that it is showing.
    showing_ = native.Has(NativeState::kShowing) || Speaks(Toolkit::kGtk4);
    // GTK 2 calls no item of an open menu showing, so its place must tell.
    may_be_on_popup_ = Speaks(Toolkit::kGtk2) && !showing_ && (facts_.floats || is_on_menu_) &&
                       !context_.shape.popups.empty() && detail_ != Detail::kOutline;
    showing_ |= may_be_on_popup_;
    const bool is_tab_page = Speaks(Toolkit::kFirefox) && IsNative("scroll pane");
    const bool closed = !showing_ && (facts_.floats || is_on_menu_ || is_tab_page);
    facts_.states.Set(State::kHidden, !native.Has(NativeState::kVisible) || closed);
    if (facts_.Is(State::kHidden) && detail_ != Detail::kAll) return;

    if (detail_ == Detail::kOutline) {
      // Writer's document says so too, but has only the paragraphs that are on screen.
      const bool is_vast =
          native.Has(NativeState::kManagesDescendants) && !IsNative("document text");
      if (!showing_ || is_vast) return;
      bus_.Get(object_, atspi::kAccessible, "ChildCount",
               [this](Message& count) { OnChildCount(count.Integer()); });
      return;
    }
    AskPlace();
    if (detail_ == Detail::kPlace) return;
    if (read_ahead_) {
      facts_.name = read_ahead_->name;
      facts_.description = read_ahead_->description;
      OnInterfaces(read_ahead_->interfaces);
      OnChildCount(read_ahead_->child_count);
      return;
    }
    AskInterfaces();
    AskLabels(bus_, context_.toolkit, object_, facts_, [this](int64_t count) {
      const bool may_quote =
          Speaks(Toolkit::kGtk4) && count != 0 && !facts_.name.empty() && !IsNamedOnlyByTheApp();
      if (may_quote) AskIfHoldsHidden(bus_, object_, [this] { facts_.name.clear(); });
      OnChildCount(count);
    });
    if (context_.keeps_old_places && is_on_menu_) AskNameOfLabel(bus_, object_, facts_.name);
  }

  void AskPlace() {
    AskExtents(bus_, context_.toolkit, object_, [this](const AppRect& extents) {
      facts_.bounds = context_.placement.ToDesktop(extents);
      if (context_.keeps_old_places && IsRoot()) facts_.bounds = context_.shape.content;
      if (Speaks(Toolkit::kGtk4)) AskIfMapped(extents);
    });
    if (context_.keeps_old_places) {
      context_.paddings.AskAbout(bus_, object_, !context_.shape.popups.empty());
      // Any other detail asks for the interfaces anyway.
      if (detail_ == Detail::kPlace && IsNative("panel")) {
        AskForInterfaces([this](const Interfaces& has) { CheckIfPage(has); });
      }
    }
    if (Speaks(Toolkit::kGtk4) && !context_.shape.popups.empty()) popovers_.AskAbout(object_);
    if (context_.MisplacesPopups() && !is_sheet_cell_) misplaced_popups_.AskAbout(object_);
    if (HasTwoScales()) context_.pages.AskAbout(bus_, object_, facts_.role == "document");
    const bool has_two_kinds = context_.content_shift != DesktopPoint{} ||
                               (Speaks(Toolkit::kLibreOffice) && context_.MisplacesPopups());
    if (has_two_kinds && !is_sheet_cell_) {
      AskAttributes(bus_, object_, [this](const std::string& key, const std::string& value) {
        drawn_by_gtk_ |= key == "toolkit" && value == "gtk";
      });
    }
  }

  // A page is no widget, and every widget has actions.
  void CheckIfPage(const Interfaces& has) {
    facts_.is_page = !has.empty() && !has.contains(atspi::kAction);
    if (!facts_.is_page) return;
    AskIfTabIsPassedOver(bus_, object_, [this] { facts_.states.Set(State::kHidden); });
  }

  // GTK 4 keeps the last extents of a page that is not the present one.
  void AskIfMapped(const AppRect& extents) {
    // Later versions tell only of a widget that was never laid out. That has any size, at the
    // window's corner, and is the one thing that does not contain its own corner.
    const bool at_corner = context_.keeps_old_places;
    if (at_corner && (extents.x != 0 || extents.y != 0)) return;
    const AppRect where = at_corner ? AppRect{} : extents;
    bus_.Call(
        object_, atspi::kComponent, "Contains",
        [this](Message& reply) {
          if (reply.ok() && reply.Integer() == 0) facts_.states.Set(State::kHidden);
        },
        "iiu", static_cast<int>(where.Center().x), static_cast<int>(where.Center().y),
        atspi::kWindowCoordinates);
  }

  void OnChildCount(int64_t count) {
    child_count_ = count;
    if (count == 0 || is_sheet_cell_) return;
    // A count that has overflowed may be negative.
    const bool large = (count < 0 || count > kMaxWholeTable) && !IsBrowser();
    is_large_table_ = large && is_table_;
    if (is_large_table_ || (large && detail_ == Detail::kOutline)) return;
    facts_.children_missing =
        count < 0 || count > (Speaks(Toolkit::kChromium) ? kMaxChromiumChildren : kMaxChildren);
    if (facts_.children_missing) {
      for (int i = 0; i < kFirstChildren; ++i) {
        bus_.Call(
            object_, atspi::kAccessible, "GetChildAtIndex",
            [this](Message& reply) { AddChild(reply.Object()); }, "i", i);
      }
      return;
    }
    bus_.Call(object_, atspi::kAccessible, "GetChildren",
              [this](Message& reply) { reply.Each([&] { AddChild(reply.Object()); }); });
  }

  void AddChild(const BusObject& child) {
    if (!IsObject(child)) return;
    facts_.children.push_back(ToHandle({child}));
    // An outline asks for no places, so it would leave gaps in what is known.
    if (HasTwoScales() && detail_ != Detail::kOutline) context_.pages.NoteChild(object_, child);
    if (context_.keeps_old_places) context_.paddings.NoteChild(object_, child);
    if (facts_.role == "combobox" && IsBrowser()) AskChosen(bus_, child, chosen_);
  }

  absl::Status FindVisibleCells(const DesktopRect& bounds, Instant deadline) {
    const DesktopRect shown = bounds.Intersection(context_.shape.client);
    if (shown.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(facts_.children, VisibleCells(bus_, context_.toolkit, object_,
                                                   context_.placement.ToApp(shown), deadline));
    facts_.children_missing = facts_.children.empty();
    return absl::OkStatus();
  }

  // The most numerous elements are spared the question, as its answer is known.
  void AskInterfaces() {
    if (is_sheet_cell_) {
      facts_.states.Set(State::kMultiline, false);
      OnInterfaces({atspi::kText});
    } else if (Speaks(Toolkit::kChromium) && IsNative("static")) {
      OnInterfaces({atspi::kText});
    } else if (Speaks(Toolkit::kChromium) &&
               facts_.HasRole({"button", "cell", "generic", "link", "listitem", "paragraph"})) {
      OnInterfaces({atspi::kText, atspi::kAction});
    } else {
      AskForInterfaces([this](const Interfaces& has) { OnInterfaces(has); });
    }
  }

  void AskForInterfaces(std::function<void(const Interfaces&)> then) {
    bus_.Call(object_, atspi::kAccessible, "GetInterfaces",
              [then = std::move(then)](Message& reply) {
                Interfaces has;
                reply.Each([&] { has.insert(reply.String()); });
                then(has);
              });
  }

  void OnInterfaces(const Interfaces& has) {
    if (context_.keeps_old_places && IsNative("panel")) CheckIfPage(has);
    is_table_ = has.contains(atspi::kTable);
    facts_.abilities.Set(Ability::kSelectText, has.contains(atspi::kText));
    // Firefox answers an edit with "yes" and does nothing.
    facts_.abilities.Set(Ability::kEditText, has.contains(atspi::kEditableText) && !IsBrowser());
    facts_.abilities.Set(Ability::kSelectChild, has.contains(atspi::kSelection));
    // GTK 4 offers the clipboard's actions on every label.
    if (has.contains(atspi::kAction) && !IsNative("label")) {
      AskActions(bus_, context_.toolkit, object_, facts_.actions);
    }
    if (has.contains(atspi::kText) && NeedsText()) AskText(bus_, object_, facts_);
    const bool takes_text = facts_.Is(State::kEditable) || facts_.role == "terminal";
    if (has.contains(atspi::kText) && takes_text && facts_.Is(State::kFocused) && !is_sheet_cell_) {
      AskCaret(bus_, object_, facts_.caret);
    }
    const bool adjustable = facts_.HasRole({"slider", "spinbutton", "scrollbar"});
    if (has.contains(atspi::kValue) && (adjustable || facts_.HasRole({"progressbar", "meter"}))) {
      facts_.abilities.Set(Ability::kSetNumber, adjustable);
      AskNumber(bus_, object_, facts_.number.emplace());
      if (IsBrowser() && facts_.role == "spinbutton") StepsByKeys();
    }
    if (facts_.role == "combobox" && has.contains(atspi::kSelection)) {
      AskChosen(bus_, object_, chosen_);
    }
    // Chromium builds a page's elements once a client has asked these two things.
    const bool wakes = Speaks(Toolkit::kChromium) && facts_.HasRole({"window", "document"});
    if (wakes) bus_.Call(object_, atspi::kAccessible, "GetRelationSet", [](Message&) {});
    if (wakes || facts_.HasRole({"textbox", "region"}) ||
        (IsBrowser() && facts_.role == "slider")) {
      AskAttributes(bus_, object_, [this](const std::string& key, const std::string& value) {
        OnAttribute(key, value);
      });
    }
  }

  // A browser takes a number for these, and tells the page nothing.
  void StepsByKeys() {
    facts_.abilities.Set(Ability::kSetNumber, false);
    facts_.abilities.Set(Ability::kStepByKeys);
  }

  bool NeedsText() const {
    if (facts_.Can(Ability::kSetDate)) return false;
    if (facts_.Is(State::kEditable) || facts_.role == "textbox") return true;
    // Chromium repeats every other text in the name of a child.
    return !Speaks(Toolkit::kChromium) && !facts_.HasRole({"button", "menuitem"});
  }

  void OnAttribute(const std::string& key, const std::string& value) {
    if (key == "placeholder-text" || key == "placeholder") placeholder_ = value;
    if (key == "tag" && value != "input" && facts_.role == "slider") StepsByKeys();
    if (key != "xml-roles" || !IsNative("landmark")) return;
    for (const char* landmark :
         {"banner", "complementary", "contentinfo", "form", "main", "navigation", "search"}) {
      if (value == landmark) facts_.role = value;
    }
  }

  Bus& bus_;
  TreeContext& context_;
  Popovers& popovers_;
  MisplacedPopups& misplaced_popups_;
  const Detail detail_;
  BusObject object_;
  std::optional<BulkItem> read_ahead_;
  Facts facts_;
  std::string chosen_;
  std::string placeholder_;
  int64_t child_count_ = 0;
  bool alive_ = false;
  bool showing_ = false;
  bool drawn_by_gtk_ = false;
  bool is_on_menu_ = false;
  bool may_be_on_popup_ = false;
  bool is_sheet_cell_ = false;
  bool is_table_ = false;
  bool is_large_table_ = false;
};

}  // namespace

absl::StatusOr<std::vector<std::optional<Facts>>> DescribeElements(Bus& bus, TreeContext& context,
                                                                   std::span<const Handle> handles,
                                                                   Detail detail,
                                                                   Instant deadline) {
  Popovers popovers(bus, context.placement, context.shape.popups, context.keeps_old_places);
  MisplacedPopups misplaced_popups(bus, context.shape);
  std::deque<Inquiry> inquiries;
  for (const Handle& handle : handles)
    inquiries.emplace_back(bus, context, popovers, misplaced_popups, detail, handle);
  RETURN_IF_ERROR(bus.Finish(deadline));
  std::vector<std::optional<Facts>> answers;
  for (Inquiry& inquiry : inquiries) {
    ASSIGN_OR_RETURN(answers.emplace_back(), inquiry.Finish(deadline));
  }
  return answers;
}

}  // namespace backseat::atspi
