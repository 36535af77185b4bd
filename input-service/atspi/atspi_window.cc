#include "input-service/atspi/atspi_window.h"

#include <algorithm>
#include <deque>

#include "common/base/status_macros.h"
#include "input-service/atspi/announcements.h"
#include "input-service/atspi/atspi_names.h"
#include "input-service/atspi/describer.h"
#include "input-service/atspi/reference.h"
#include "input-service/atspi/vocabulary.h"

namespace backseat::atspi {
namespace {

constexpr size_t kMaxAncestors = 1024;
constexpr int kRootPaneDepth = 2;
// For Collection.GetMatches.
constexpr int kMatchAll = 1;
constexpr int kMatchAny = 2;
constexpr unsigned kCanonicalOrder = 1;

struct Candidate {
  BusObject object;
  AppWindow window;
  bool showing = false;
};

class AtspiWindow final : public AccessibleWindow {
 public:
  AtspiWindow(std::shared_ptr<App> app, std::unique_ptr<Bus> bus, WindowShape shape)
      : app_(std::move(app)),
        bus_(std::move(bus)),
        context_{.toolkit = app_->toolkit(),
                 .keeps_old_places = app_->identity().keeps_old_places,
                 .app_name = app_->root().name,
                 .shape = std::move(shape)} {}

  ~AtspiWindow() override {
    if (walks_) app_->bulk_reader().NoteWalk(described_);
    // Late replies would delay the next caller.
    if (!failed_) app_->GiveBack(std::move(bus_));
  }

  absl::Status FindRoots(const std::vector<BusObject>& lately_shown, Instant deadline) {
    std::deque<Candidate> all;
    bus_->Call(app_->root(), atspi::kAccessible, "GetChildren", [&](Message& reply) {
      reply.Each([&] { Ask(all.emplace_back(Candidate{.object = reply.Object()})); });
    });
    if (context_.toolkit == Toolkit::kQt && !context_.shape.popups.empty()) {
      for (const BusObject& object : lately_shown) AskIfMenu(object, all);
    }
    RETURN_IF_ERROR(Checked(bus_->Finish(deadline)));
    std::erase_if(all, [](const Candidate& top) { return !top.showing; });

    std::vector<AppWindow> candidates;
    candidates.reserve(all.size());
    for (const Candidate& top : all) candidates.push_back(top.window);
    const std::optional<size_t> index = PickTopLevel(candidates, context_.shape);
    if (!index) {
      return absl::NotFoundError(
          "none of the app's trees can be told to be this window's; observe again, or work from "
          "the image");
    }
    context_.placement = Place(candidates[*index].extents, context_.shape);
    context_.roots = {ToHandle({all[*index].object})};
    for (const Candidate& top : all) {
      const DesktopRect bounds = context_.placement.ToDesktop(top.window.extents);
      const auto is_there = [&](const DesktopRect& popup) {
        const bool fits = popup.width == bounds.width && popup.height == bounds.height;
        return Coincide(popup, bounds) || (fits && context_.MisplacesPopups());
      };
      if (&top != &all[*index] && std::ranges::any_of(context_.shape.popups, is_there)) {
        context_.roots.push_back(ToHandle({top.object}));
      }
    }
    if (context_.keeps_old_places) {
      // It adds the window's place, which is minus its border, to that of each widget.
      const AppRect& own = candidates[*index].extents;
      context_.placement.origin.x -= own.x * context_.placement.scale;
      context_.placement.origin.y -= own.y * context_.placement.scale;
    }
    if (context_.toolkit == Toolkit::kLibreOffice) FindContentShift(all[*index].object, 0);
    return Checked(bus_->Finish(deadline));
  }

  std::vector<Handle> Roots() const override { return context_.roots; }

  std::vector<DesktopRect> Surfaces() const override {
    const WindowShape& shape = context_.shape;
    std::vector<DesktopRect> surfaces = shape.has_position ? shape.popups : shape.popup_contents;
    surfaces.push_back(shape.has_position ? shape.client : shape.content);
    return surfaces;
  }

  TreeQuirks quirks() const override { return TreeQuirksOf(app_->identity()); }

  absl::Status ExpectWalk(Instant deadline) override {
    if (context_.toolkit != Toolkit::kGtk3) return absl::OkStatus();
    walks_ = true;
    absl::StatusOr<BulkItems> items = app_->bulk_reader().Read(*bus_, context_.app_name, deadline);
    if (items.ok()) context_.read_ahead = std::move(*items);
    return Checked(items.status());
  }

  std::unique_ptr<Announcements> Listen(Instant deadline) override {
    return ListenTo(*app_, deadline);
  }

  absl::StatusOr<std::vector<std::optional<Facts>>> Describe(std::span<const Handle> handles,
                                                             Detail detail,
                                                             Instant deadline) override {
    described_ += handles.size();
    auto answers = DescribeElements(*bus_, context_, handles, detail, deadline);
    RETURN_IF_ERROR(Checked(answers.status()));
    return answers;
  }

  absl::StatusOr<std::vector<Handle>> Ancestors(const Handle& handle, Instant deadline) override {
    std::vector<Handle> line;
    const Reference reference = FromHandle(handle);
    if (reference.cell) line.push_back(ToHandle({reference.object}));
    Climb(reference.object, line);
    RETURN_IF_ERROR(Checked(bus_->Finish(deadline)));
    return line;
  }

  absl::StatusOr<std::optional<std::vector<Handle>>> AskForFocus(Instant deadline) override {
    // Other apps would search every cell of their tables.
    if (context_.toolkit != Toolkit::kChromium && context_.toolkit != Toolkit::kFirefox) {
      return std::nullopt;
    }
    constexpr int kFocusedBit = 1 << static_cast<int>(NativeState::kFocused);
    std::optional<std::vector<Handle>> claims;
    bus_->Call(
        FromHandle(context_.roots.front()).object, atspi::kCollection, "GetMatches",
        [&](Message& reply) {
          if (reply.ok()) claims.emplace();
          reply.Each([&] { claims->push_back(ToHandle({reply.Object()})); });
        },
        // The rule names one state, and no attribute, role or interface. Any count, any depth.
        "(aiia{ss}iaiiasib)uib", 2, kFocusedBit, 0, kMatchAll, 0, kMatchAll, 0, kMatchAll, 0,
        kMatchAll, 0, kCanonicalOrder, 0, 1);
    RETURN_IF_ERROR(Checked(bus_->Finish(deadline)));
    return claims;
  }

  absl::StatusOr<std::optional<Handle>> AskForAddressBar(Instant deadline) override {
    if (context_.toolkit != Toolkit::kChromium) return std::nullopt;
    // The roles "entry" and "document web", in the third word of a set of bits. The bar comes
    // before the page, so the search never enters that.
    constexpr unsigned kFieldOrPage = (1U << (79 - 64)) | (1U << (95 - 64));
    std::optional<Handle> first;
    bus_->Call(
        FromHandle(context_.roots.front()).object, atspi::kCollection, "GetMatches",
        [&](Message& reply) { reply.Each([&] { first = ToHandle({reply.Object()}); }); },
        // The rule names no state, attribute or interface. One match, at any depth.
        "(aiia{ss}iaiiasib)uib", 0, kMatchAll, 0, kMatchAll, 4, 0, 0,
        static_cast<int>(kFieldOrPage), 0, kMatchAny, 0, kMatchAll, 0, kCanonicalOrder, 1, 1);
    RETURN_IF_ERROR(Checked(bus_->Finish(deadline)));
    return first;
  }

  absl::StatusOr<std::optional<Handle>> ElementAt(const Handle& within, DesktopPoint point,
                                                  Instant deadline) override {
    auto found = FindElementAt(*bus_, context_, FromHandle(within).object, point, deadline);
    RETURN_IF_ERROR(Checked(found.status()));
    return IsObject(*found) ? std::optional(ToHandle({*found})) : std::nullopt;
  }

  absl::StatusOr<TextState> ReadText(const Handle& handle, Instant deadline) override {
    auto text = ReadTextOf(*app_, *bus_, handle, deadline);
    RETURN_IF_ERROR(Checked(text.status()));
    return text;
  }

  absl::Status Apply(const Handle& handle, const Change& change, Instant deadline) override {
    const absl::Status status = ApplyChange(*app_, *bus_, handle, change, deadline);
    return absl::IsFailedPrecondition(status) ? status : Checked(status);
  }

 private:
  absl::Status Checked(const absl::Status& status) {
    failed_ |= !status.ok();
    return AppFailure(status);
  }

  // LibreOffice's own root pane fills the GTK widget that holds it.
  // NOLINTNEXTLINE(misc-no-recursion): each call runs after the one before has returned.
  void FindContentShift(const BusObject& holder, int depth) {
    bus_->Call(holder, atspi::kAccessible, "GetChildren", [=, this](Message& children) {
      children.Each([&] {
        const BusObject child = children.Object();
        bus_->Call(child, atspi::kAccessible, "GetRole", [=, this](Message& reply) {
          const absl::string_view role = RoleOf(reply.Integer()).native;
          if (role == "root pane") MeasureShift(holder, child);
          if (role == "panel" && depth < kRootPaneDepth) FindContentShift(child, depth + 1);
        });
      });
    });
  }

  void MeasureShift(const BusObject& holder, const BusObject& pane) {
    AskExtents(*bus_, context_.toolkit, holder, [=, this](const AppRect& outer) {
      AskExtents(*bus_, context_.toolkit, pane, [=, this](const AppRect& inner) {
        const double scale = context_.placement.scale;
        context_.content_shift = {(outer.x - inner.x) * scale, (outer.y - inner.y) * scale};
      });
    });
  }

  void AskIfMenu(const BusObject& object, std::deque<Candidate>& all) {
    bus_->Call(object, atspi::kAccessible, "GetRole", [this, object, &all](Message& reply) {
      if (absl::string_view(RoleOf(reply.Integer()).aria) != "menu") return;
      Ask(all.emplace_back(Candidate{.object = object}));
    });
  }

  void Ask(Candidate& top) {
    AskStates(*bus_, top.object, [this, &top](NativeStates states) {
      top.showing = states.Has(NativeState::kShowing) || states.Has(NativeState::kVisible);
      if (!top.showing) return;
      bus_->Get(top.object, atspi::kAccessible, "Name",
                [&top](Message& name) { top.window.name = name.String(); });
      if (context_.toolkit == Toolkit::kSwing) {
        AskRootPane(top);
        return;
      }
      // Firefox's first answer may be blank.
      for (int i = 0; i < (context_.toolkit == Toolkit::kFirefox ? 2 : 1); ++i) {
        AskExtents(*bus_, context_.toolkit, top.object,
                   [&top](const AppRect& rect) { top.window.extents = rect; });
      }
    });
  }

  // Swing gives a window no extents, but its first child fills it.
  void AskRootPane(Candidate& top) {
    bus_->Call(
        top.object, atspi::kAccessible, "GetChildAtIndex",
        [this, &top](Message& reply) {
          AskExtents(*bus_, context_.toolkit, reply.Object(),
                     [&top](const AppRect& rect) { top.window.extents = rect; });
        },
        "i", 0);
  }

  // NOLINTNEXTLINE(misc-no-recursion): each call runs after the one before has returned.
  void Climb(const BusObject& object, std::vector<Handle>& line) {
    bus_->Get(object, atspi::kAccessible, "Parent", [this, &line](Message& reply) {
      const BusObject parent = reply.Object();
      if (!IsObject(parent) || parent == app_->root() || line.size() >= kMaxAncestors) return;
      line.push_back(ToHandle({parent}));
      Climb(parent, line);
    });
  }

  const std::shared_ptr<App> app_;
  std::unique_ptr<Bus> bus_;
  TreeContext context_;

  bool failed_ = false;
  bool walks_ = false;
  size_t described_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<AccessibleWindow>> OpenAtspiWindow(
    std::shared_ptr<App> app, WindowShape shape, const std::vector<BusObject>& lately_shown,
    Instant deadline) {
  ASSIGN_OR_RETURN(std::unique_ptr<Bus> bus, app->Borrow());
  auto window = std::make_unique<AtspiWindow>(std::move(app), std::move(bus), std::move(shape));
  RETURN_IF_ERROR(window->FindRoots(lately_shown, deadline));
  return window;
}

}  // namespace backseat::atspi
