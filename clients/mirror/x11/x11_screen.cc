#include <poll.h>
#include <xcb/randr.h>
#include <xcb/shape.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <thread>

#include "absl/strings/str_cat.h"
#include "clients/mirror/screen.h"
#include "clients/mirror/x11/tile_window.h"
#include "common/base/status_macros.h"
#include "common/linux/wakeup.h"
#include "common/x11/events.h"
#include "common/x11/property.h"
#include "common/x11/screen.h"
#include "common/x11/top_levels.h"

namespace backseat::mirror {
namespace {

using x11::Property;
using x11::TopLevel;

constexpr uint8_t kSentByAClient = 0x80;

// Without the shadow that a window draws around itself.
DesktopRect SeenBounds(const x11::Connection& x, const TopLevel& window) {
  const Property extents(x, window.id, "_GTK_FRAME_EXTENTS");
  if (extents.values().size() != 4) return window.bounds;
  const std::span<const uint32_t> by = extents.values();
  const DesktopRect& all = window.bounds;
  return {all.x + by[0], all.y + by[2], all.width - by[0] - by[1], all.height - by[2] - by[3]};
}

std::vector<DesktopRect> WorkAreas(const x11::Connection& x) {
  const Property areas(x, x.root(), "_NET_WORKAREA");
  const size_t first = size_t{Property(x, x.root(), "_NET_CURRENT_DESKTOP").ValueOr(0)} * 4;
  std::vector<DesktopRect> monitors = x11::MonitorBounds(x);
  if (areas.values().size() < first + 4) return monitors;
  const std::span<const uint32_t> area = areas.values().subspan(first);
  for (DesktopRect& monitor : monitors) {
    const DesktopRect free =
        monitor.Intersection({1.0 * area[0], 1.0 * area[1], 1.0 * area[2], 1.0 * area[3]});
    if (!free.empty()) monitor = free;
  }
  return monitors;
}

bool HasCompositor(const x11::Connection& x) {
  int screen = 0;
  for (auto each = xcb_setup_roots_iterator(xcb_get_setup(x.get())); each.data->root != x.root();
       xcb_screen_next(&each)) {
    ++screen;
  }
  const xcb_atom_t name = x.Atom(absl::StrCat("_NET_WM_CM_S", screen));
  const auto owner = x.Await(xcb_get_selection_owner_reply, xcb_get_selection_owner(x.get(), name));
  return owner && owner->owner != XCB_NONE;
}

class X11Screen final : public Screen {
 public:
  X11Screen(std::unique_ptr<x11::Connection> x, Options options)
      : x_(std::move(x)), options_(std::move(options)) {}

  ~X11Screen() override {
    closing_ = true;
    Wake();
    if (thread_.joinable()) thread_.join();
    tiles_.clear();
    if (parent_ != x_->root()) {
      xcb_delete_property(x_->get(), parent_, x_->Atom(x11::kOwnWindowProperty));
    }
    x_->Sync();
  }

  absl::Status Attach() {
    Listen(x_->root(), XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY);
    Look();
    for (const uint64_t owner : options_.owners) {
      if (owner > UINT32_MAX && x11::IsXwayland(*x_)) {
        return absl::InvalidArgumentError(
            "a Wayland window has no place to rest on; name one of Xwayland, or leave out the "
            "owner");
      }
      const TopLevel* window = Find(owner);
      RETURN_IF_ERROR(
          CheckOwner(options_, owner, window ? std::optional(window->process.pid) : std::nullopt));
      Listen(window->id, 0);
    }
    if (options_.attachment != Attachment::kChild) return absl::OkStatus();
    // A child's pixels and clicks are its parent's too, so all of it must be kept from agents.
    parent_ = static_cast<xcb_window_t>(options_.owners.front());
    MarkAsOurs(*x_, parent_);
    return absl::OkStatus();
  }

  void Start(Director& director) override {
    thread_ = std::thread([this, &director] {
      while (!closing_) Await(director, Present(director.Direct(Look(), Pointer())));
    });
  }

  void Wake() override { wakeup_.Signal(); }

 private:
  void Listen(xcb_window_t window, uint32_t more) const {
    const uint32_t mask = XCB_EVENT_MASK_STRUCTURE_NOTIFY | XCB_EVENT_MASK_PROPERTY_CHANGE | more;
    xcb_change_window_attributes(x_->get(), window, XCB_CW_EVENT_MASK, &mask);
  }

  const TopLevel* Find(uint64_t id) const {
    const auto found = std::ranges::find(windows_, id, &TopLevel::id);
    return found == windows_.end() ? nullptr : &*found;
  }

  const Stage& Look() {
    if (!std::exchange(stale_, false)) return stage_;
    windows_ = x11::ScanTopLevels(*x_);
    composited_ = HasCompositor(*x_);
    stage_ = {{}, WorkAreas(*x_)};
    for (const uint64_t owner : options_.owners) {
      const TopLevel* window = Find(owner);
      if (window != nullptr)
        stage_.hosts.push_back({owner, SeenBounds(*x_, *window), window->shown});
    }
    order_.clear();
    return stage_;
  }

  DesktopPoint Pointer() const {
    const auto at = x_->Await(xcb_query_pointer_reply, xcb_query_pointer(x_->get(), x_->root()));
    if (!at || at->same_screen == 0) return {-1e6, -1e6};
    return {1.0 * at->root_x, 1.0 * at->root_y};
  }

  // Menus, docks and screen lockers stay above a mirror that has no host.
  xcb_window_t FrameBelow(uint64_t host) const {
    if (parent_ != x_->root()) return XCB_NONE;
    const auto below = std::ranges::find_if(windows_, [host](const TopLevel& window) {
      if (host != 0) return window.id == host;
      return window.shown && !window.IsPopup() && window.type != x11::WindowType::kFurniture;
    });
    return below == windows_.end() ? xcb_window_t{XCB_NONE} : below->frame;
  }

  // `order` is back to front, and begins with what the tiles are to lie on.
  void Restack(std::vector<xcb_window_t> order) {
    if (order == order_) return;
    for (size_t i = 1; i < order.size(); ++i) {
      const std::array<uint32_t, 2> values = {order[i - 1], XCB_STACK_MODE_ABOVE};
      const bool on_top = order[i - 1] == XCB_NONE;
      xcb_configure_window(x_->get(), order[i],
                           XCB_CONFIG_WINDOW_STACK_MODE | (on_top ? 0 : XCB_CONFIG_WINDOW_SIBLING),
                           &values[on_top ? 1 : 0]);
    }
    order_ = std::move(order);
  }

  std::optional<Instant> Present(Arrangement arrangement) {
    std::erase_if(tiles_, [&](const auto& tile) {
      return std::ranges::count(arrangement.sheets, tile.first, &Sheet::id) == 0;
    });
    std::ranges::reverse(arrangement.sheets);
    std::vector<xcb_window_t> order = {FrameBelow(arrangement.host)};
    for (const Sheet& sheet : arrangement.sheets) {
      order.push_back(tiles_.try_emplace(sheet.id, *x_, parent_).first->second.id());
    }
    Restack(std::move(order));
    const TopLevel* parent = Find(parent_);
    for (Sheet& sheet : arrangement.sheets) {
      if (parent != nullptr) {
        sheet.frame.x -= parent->bounds.x;
        sheet.frame.y -= parent->bounds.y;
      }
      tiles_.at(sheet.id).Show(sheet, composited_ && parent == nullptr);
    }
    xcb_flush(x_->get());
    return arrangement.next;
  }

  // Returns once the director may have something new to say.
  void Await(Director& director, std::optional<Instant> deadline) {
    while (true) {
      bool news = false;
      x11::HandleEvents(*x_, [&](const auto& event) { news |= Handle(event, director); });
      x_->ExitIfLost();
      news |= wakeup_.Clear();
      if (news || (deadline && SystemClock().Now() >= *deadline)) return;
      x11::AwaitEvents(*x_, deadline, {wakeup_.fd()});
    }
  }

  // Two mirrors on one host would otherwise answer each other's restacking for ever.
  bool IsATile(xcb_window_t id) const {
    const TopLevel* window = Find(id);
    return window != nullptr && window->ours && window->override_redirect;
  }

  // Others change with each key that the person types.
  bool Matters(xcb_atom_t property) const {
    constexpr std::array kNames = {"WM_STATE",           "_NET_WM_STATE", "_NET_WM_DESKTOP",
                                   "_GTK_FRAME_EXTENTS", "_NET_WORKAREA", "_NET_CURRENT_DESKTOP"};
    return std::ranges::any_of(kNames,
                               [&](const char* name) { return x_->Atom(name) == property; });
  }

  bool Handle(const xcb_generic_event_t& event, Director& director) {
    using Kind = PointerEvent::Kind;
    // Only the server's own events count, so no program can send a click to a control.
    if ((event.response_type & kSentByAClient) != 0) return false;
    if (event.response_type >= XCB_BUTTON_PRESS && event.response_type <= XCB_MOTION_NOTIFY) {
      const auto& input = reinterpret_cast<const xcb_button_press_event_t&>(event);
      const Kind kind = event.response_type == XCB_MOTION_NOTIFY  ? Kind::kMotion
                        : event.response_type == XCB_BUTTON_PRESS ? Kind::kPress
                                                                  : Kind::kRelease;
      if (kind != Kind::kMotion && input.detail != XCB_BUTTON_INDEX_1) return false;
      director.OnPointer(
          {kind, {1.0 * input.root_x, 1.0 * input.root_y}, std::chrono::milliseconds(input.time)});
      // A mouse may report a thousand times a second, and motion can wait for the next frame.
      return kind != Kind::kMotion;
    }
    const auto& change = reinterpret_cast<const xcb_configure_notify_event_t&>(event);
    // An error is about a window that has gone, of which an event tells too.
    if (event.response_type == 0) return false;
    if (event.response_type == XCB_CONFIGURE_NOTIFY && IsATile(change.window)) return false;
    const auto& property = reinterpret_cast<const xcb_property_notify_event_t&>(event);
    if (event.response_type == XCB_PROPERTY_NOTIFY && !Matters(property.atom)) return false;
    stale_ = true;
    return true;
  }

  const std::unique_ptr<x11::Connection> x_;
  const Options options_;
  Wakeup wakeup_;
  xcb_window_t parent_ = x_->root();
  std::atomic<bool> closing_ = false;
  std::thread thread_;

  bool stale_ = true;
  std::vector<TopLevel> windows_;
  Stage stage_;
  bool composited_ = false;
  std::map<uint64_t, TileWindow> tiles_;
  std::vector<xcb_window_t> order_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Screen>> OpenScreen(const Options& options) {
  ASSIGN_OR_RETURN(auto x, x11::Connection::Open({&xcb_randr_id, &xcb_shape_id}));
  x->Await(xcb_randr_query_version_reply, xcb_randr_query_version(x->get(), 1, 5));
  if (x->screen().root_depth != 24) {
    return absl::FailedPreconditionError("the mirror needs an X screen with a depth of 24");
  }
  auto screen = std::make_unique<X11Screen>(std::move(x), options);
  RETURN_IF_ERROR(screen->Attach());
  return screen;
}

}  // namespace backseat::mirror
