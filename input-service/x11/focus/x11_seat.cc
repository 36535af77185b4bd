#include <xcb/xinput.h>

#include <ranges>
#include <utility>

#include "common/base/status_macros.h"
#include "common/linux/wakeup.h"
#include "common/x11/popups.h"
#include "common/x11/property.h"
#include "input-service/focus/seat.h"
#include "input-service/x11/devices/key_binding.h"
#include "input-service/x11/devices/xtest_device.h"
#include "input-service/x11/focus/decoy.h"
#include "input-service/x11/focus/key_trap.h"
#include "input-service/x11/focus/menus.h"
#include "input-service/x11/focus/seat_events.h"
#include "input-service/x11/routes/pretended_focus.h"
#include "input-service/x11/screen_queries.h"
#include "input-service/x11/toolkit.h"
#include "input-service/x11/x11_backend.h"

namespace backseat::x11 {
namespace {

// An app's window that embeds the mirror is marked as ours too, and is still the person's.
bool IsOurFixture(const TopLevel& window) { return window.ours && window.override_redirect; }

constexpr uint16_t kButtonsDown = XCB_BUTTON_MASK_1 | XCB_BUTTON_MASK_2 | XCB_BUTTON_MASK_3;

WindowFacts AsThePersonHasIt(std::span<const TopLevel> windows, const TopLevel& window) {
  WindowFacts facts = FactsOf(window, windows);
  // Minimized or on another workspace, unlike a window that has yet to be shown.
  facts.set_minimized(!window.shown && window.frame != window.id);
  if (window.IsPopup() && window.type != WindowType::kFurniture) {
    facts.set_layer(WindowFacts::LAYER_POPUP);
    facts.set_on_screen(IsOpenPopup(window));
    // A helper process may show it for the app.
    if (!facts.on_screen() || facts.window().owner_id() == 0) {
      facts.mutable_window()->set_owner_id(window.transient_for);
    }
  }
  return facts;
}

class X11Seat final : public Seat {
 public:
  X11Seat(std::unique_ptr<Connection> x, std::unique_ptr<Connection> scanner,
          std::unique_ptr<Connection> trap_listener)
      : x_(std::move(x)),
        scanner_(std::move(scanner)),
        never_shown_(CreateInputWindow(*x_)),
        windows_(ScanTopLevels(*x_)),
        trap_(*x_, wakeup_, std::move(trap_listener)) {
    UntuckAll(*x_);
  }
  ~X11Seat() override { UntuckAllBut({}); }

  void Listen(bool on) override { events_.Listen(on); }

  bool HasNews() override {
    const SeatEvents::News& news = events_.Read();
    return news.changed || news.keymap_changed || !news.gestures.empty();
  }

  void Await(std::optional<Instant> deadline) override {
    AwaitEvents(*x_, deadline, {trap_.fd(), wakeup_.fd()});
    wakeup_.Clear();
  }

  void Wake() override { wakeup_.Signal(); }

  bool TakeNews() override {
    SeatEvents::News& news = events_.Read();
    if (std::exchange(news.keymap_changed, false)) CopyKeymapToDecoy(*x_);
    if (std::exchange(news.was_relieved, false)) decoy_.NoteTaken();
    keys_waiting_ = std::exchange(news.key_trapped, false) || keys_waiting_;
    return std::exchange(news.changed, false);
  }

  std::vector<Gesture> TakeGestures() override {
    std::vector<Gesture> gestures = std::exchange(events_.Read().gestures, {});
    for (Gesture& gesture : gestures) {
      if (gesture.kind == Gesture::Kind::kClick) gesture.window = WindowIn(gesture.window);
    }
    return gestures;
  }

  SeatView Look() override {
    const auto asked = xcb_query_pointer(x_->get(), x_->root());
    const bool pointer_grabbed = IsDeviceGrabbed(*x_, kPersonsPointer, never_shown_);
    const bool keyboard_grabbed = IsDeviceGrabbed(*x_, kPersonsKeyboard, never_shown_);
    const auto pointer = x_->Await(xcb_query_pointer_reply, asked);
    // Before the scan, which then has the window even if it is brand new.
    const xcb_window_t focused = FocusedFrame(*x_);
    const xcb_window_t decoyed = decoy_.FocusedFrame();
    // The app has only answered the person's coming. While a second keyboard is in the window, the
    // server would tell nobody that they leave it or come back.
    if (decoyed != XCB_NONE && decoyed == focused) {
      decoy_.DropFocus();
      Reassure(WindowIn(focused));
    }
    const Property active(*x_, x_->root(), "_NET_ACTIVE_WINDOW");
    windows_ = ScanTopLevels(*scanner_);
    // For the events that led to what it shows.
    x_->Sync();

    SeatView view;
    for (const TopLevel& window : windows_) {
      if (!IsOurFixture(window)) view.windows.push_back(AsThePersonHasIt(windows_, window));
    }
    const bool misled = decoyed != XCB_NONE && active.Contains(WindowIn(decoyed));
    view.focused = WindowIn(misled ? decoyed : focused);
    view.manager_disagrees = active.exists() && !active.Contains(view.focused) &&
                             WindowManagerSupports(*x_, "_NET_ACTIVE_WINDOW");
    view.trap_had_focus = std::exchange(events_.Read().trap_had_focus, false);
    view.under_pointer = pointer ? WindowIn(pointer->child) : 0;
    view.pointer_grabbed = pointer_grabbed && pointer && (pointer->mask & kButtonsDown) == 0;
    // While keys wait, the grab is the trap's.
    view.keyboard_grabbed = keyboard_grabbed && !keys_waiting_;
    return view;
  }

  void Activate(uint64_t id) override {
    const auto window = static_cast<xcb_window_t>(id);
    const Property active(*x_, x_->root(), "_NET_ACTIVE_WINDOW");
    const bool managed = WindowManagerSupports(*x_, "_NET_ACTIVE_WINDOW");
    decoy_.DropFocus();
    const bool has_focus = WindowIn(FocusedFrame(*x_)) == window;
    // A window manager that has not noticed the loss sees nothing to do.
    if (!managed || (active.Contains(window) && !has_focus)) {
      xcb_set_input_focus(x_->get(), XCB_INPUT_FOCUS_POINTER_ROOT, window, XCB_CURRENT_TIME);
    } else if (has_focus && !active.Contains(window)) {
      AnnounceFocus();
    }
    if (managed) {
      AskWindowManager(*x_, window, "_NET_ACTIVE_WINDOW", {kFromPager, XCB_CURRENT_TIME});
    } else {
      const uint32_t above = XCB_STACK_MODE_ABOVE;
      xcb_configure_window(x_->get(), window, XCB_CONFIG_WINDOW_STACK_MODE, &above);
      xcb_flush(x_->get());
    }
  }

  void TrapKeys(const std::set<uint64_t>& windows) override {
    trap_.Set(std::set<xcb_window_t>(windows.begin(), windows.end()), windows_);
  }

  void ReleaseKeys() override {
    if (!std::exchange(keys_waiting_, false)) return;
    trap_.Release();
    if (std::exchange(was_unheard_, false)) AnnounceFocus();
  }

  void DivertGrabs(const std::set<uint64_t>& windows) override { decoy_.Set(windows, windows_); }

  void PlaceStandIn(std::optional<DesktopPoint> point) override { decoy_.Place(point); }

  void EndGrabs(uint64_t id) override {
    const TopLevel* popup = Find(id);
    if (popup == nullptr) return;
    EndGrabsOf(*x_, *popup);
    // Qt takes the end of its keyboard grab for the loss of the focus, and would close the menu.
    if (const TopLevel* owner = OwnerOfPopup(windows_, *popup)) PretendFocus(*x_, owner->id, {});
    xcb_flush(x_->get());
  }

  void Tuck(const std::set<uint64_t>& popups, uint64_t under) override {
    const TopLevel* cover = Find(under);
    for (const TopLevel& window : std::views::reverse(windows_)) {
      if (!popups.contains(window.id) || !window.override_redirect || cover == nullptr) continue;
      tucked_.insert(window.id);
      if (&window < cover) x11::Tuck(*x_, window.id, cover->frame);
    }
    UntuckAllBut(popups);
  }

 private:
  const TopLevel* Find(uint64_t id) const {
    return FindTopLevel(windows_, static_cast<xcb_window_t>(id));
  }

  // A window manager or an app that took the decoy's focus for the person's waits to hear theirs
  // come back, although it never left. It goes by a window of ours: a window manager that hears of
  // no focus at all takes it for itself, and with it the person's next keys.
  void AnnounceFocus() const {
    const ServerGrab alone(*x_);
    const auto now = x_->Await(xcb_get_input_focus_reply, xcb_get_input_focus(x_->get()));
    if (!now) return;
    xcb_set_input_focus(x_->get(), XCB_INPUT_FOCUS_NONE, decoy_.rest(), XCB_CURRENT_TIME);
    xcb_set_input_focus(x_->get(), now->revert_to, now->focus, XCB_CURRENT_TIME);
  }

  // GTK takes the decoy's leaving for the person's, and would hide its caret and grey out commands.
  void Reassure(xcb_window_t window) {
    const TopLevel* found = Find(window);
    if (found == nullptr) return;
    if (QuirksOf(ToolkitOfWindow(*x_, window, found->process.pid)).heeds_sent_focus) {
      PretendFocus(*x_, window, {});
    } else {
      AnnounceFocus();
      was_unheard_ = IsDeviceGrabbed(*x_, kPersonsKeyboard, never_shown_);
    }
  }

  xcb_window_t WindowIn(uint64_t frame) const {
    const auto found = std::ranges::find(windows_, frame, &TopLevel::frame);
    return found == windows_.end() || IsOurFixture(*found) ? XCB_NONE : found->id;
  }

  void UntuckAllBut(const std::set<uint64_t>& popups) {
    std::vector<xcb_window_t> back_to_front;
    for (const TopLevel& window : std::views::reverse(windows_)) {
      if (tucked_.contains(window.id) && !popups.contains(window.id)) {
        back_to_front.push_back(window.id);
      }
    }
    std::erase_if(tucked_, [&](xcb_window_t popup) { return !popups.contains(popup); });
    Untuck(*x_, back_to_front);
  }

  const std::unique_ptr<Connection> x_;
  // On `x_`, the trap's grab of a new window would wait behind all of a scan's requests.
  const std::unique_ptr<Connection> scanner_;
  const xcb_window_t never_shown_;
  // As of the last look.
  std::vector<TopLevel> windows_;
  Wakeup wakeup_;
  KeyTrap trap_;
  SeatEvents events_{*x_, trap_};
  Decoy decoy_{*x_};
  std::set<xcb_window_t> tucked_;
  bool keys_waiting_ = false;
  // The focus was announced while the trap held a key, when apps pass over such news.
  bool was_unheard_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Seat>> ConnectToSeat() {
  ASSIGN_OR_RETURN(auto x, OpenInputConnection());
  ASSIGN_OR_RETURN(auto scanner, OpenInputConnection());
  ASSIGN_OR_RETURN(auto trap_listener, Connection::Open());
  return std::make_unique<X11Seat>(std::move(x), std::move(scanner), std::move(trap_listener));
}

}  // namespace backseat::x11
