#include "wayland-proxy/scene/shell.h"

#include <ranges>

namespace backseat::proxy {
namespace {

constexpr size_t kMostWindows = 1024;
constexpr size_t kMostUnanswered = 1024;
constexpr size_t kLongestName = 2048;
constexpr Duration kLongestOpening = std::chrono::seconds(2);

// An xdg_toplevel, an xdg_popup or a decoration.
struct Role : State {
  Ref<Window> window;
};

struct Output : State {
  Box mode;
  int scale = 1;
  bool turned = false;
};

}  // namespace

Window* WindowOfRole(const ObjectPtr& role) {
  return role && role->alive ? role->As<Role>().window.get() : nullptr;
}

void Shell::OnRole(const wl_interface& type, bool is_request, const char* name,
                   std::function<void(Call&, Window&)> hook) {
  const auto with_window = [hook = std::move(hook)](Call& call) {
    if (Window* window = call.Self<Role>().window.get()) hook(call, *window);
  };
  is_request ? relay_.OnRequest(type, name, with_window) : relay_.OnEvent(type, name, with_window);
}

Shell::Shell(Relay& relay, Serials& serials, const Clock& clock, Host& host)
    : relay_(relay),
      serials_(serials),
      clock_(clock),
      host_(host),
      surfaces_(
          relay, clock,
          {std::bind_front(&Shell::OnCommit, this), std::bind_front(&Shell::OnPainted, this)}) {
  FollowPositioners(relay_);
  HookRoles();
  HookTopLevels();
  HookDecorations();
  HookPopups();
  HookConfigures();
  HookOutputs();
}

void Shell::HookRoles() {
  relay_.OnRequest(xdg_wm_base_interface, "get_xdg_surface", [this](Call& call) {
    auto* window = call[0].As<Window>();
    auto* surface = call[1].As<Surface>();
    if (surface->window || surface->parent || Living(windows_).size() >= kMostWindows) {
      relay_.Fail("a surface has two roles, or the app has over 1024 windows");
      return;
    }
    window->base = call.target.shared_from_this();
    window->surface = surface;
    surface->window = window;
    // Mutter takes it for an error if one ends without a role, as that of a withheld popup would.
    call.dropped = true;
  });
  relay_.OnRequest(xdg_surface_interface, "set_window_geometry", [](Call& call) {
    auto& window = call.Self<Window>();
    window.next_geometry = BoxOf(call);
    call.dropped = window.role && window.role->real_id == 0;
  });
  relay_.OnRequest(xdg_surface_interface, "destroy",
                   [this](Call& call) { EndRole(call.Self<Window>()); });
  for (const wl_interface* type : {&xdg_toplevel_interface, &xdg_popup_interface}) {
    OnRole(*type, true, "destroy", [this](Call& /*call*/, Window& window) { EndRole(window); });
  }
  relay_.OnRequest(xdg_wm_base_interface, "pong", [this](Call& call) {
    const auto ping = std::ranges::find(pings_, call[0].word, [](auto& one) { return one.first; });
    call.dropped = ping != pings_.end();
    if (!call.dropped) return;
    const std::function<void()> done = std::move(ping->second);
    pings_.erase(ping);
    done();
  });
}

void Shell::BeginRole(Window& window, const ObjectPtr& role) {
  if (window.role) {
    relay_.Fail("a window has two roles");
    return;
  }
  Window fresh;
  fresh.object = window.object;
  fresh.surface = window.surface;
  fresh.base = window.base;
  fresh.role = role;
  fresh.made_at = clock_.Now();
  window = std::move(fresh);
  role->As<Role>().window = &window;
  windows_.emplace_back(&window);
}

void Shell::Introduce(Window& window) {
  if (window.object->real_id != 0) return;
  relay_.Ask(*window.base, "get_xdg_surface", {&window, window.surface.get()});
}

void Shell::EndRole(Window& window) {
  if (!window.role) return;
  // The compositor would take the picture for that of a surface without a role.
  if (window.surface && !window.shown) surfaces_.Blank(*window.surface.get());
  window.withheld = window.withheld || window.role->real_id == 0;
  std::exchange(window.role, nullptr)->As<Role>().window = {};
  window.id = 0;
  window.backlog = nullptr;
  std::erase_if(windows_, [&](const Ref<Window>& one) { return one.get() == &window; });
  host_.OnChanged();
}

void Shell::HookTopLevels() {
  relay_.OnRequest(xdg_surface_interface, "get_toplevel", [this](Call& call) {
    auto& window = call.Self<Window>();
    BeginRole(window, call[0].object);
    call.dropped = window.withheld = host_.WithholdsWindow();
    if (!call.dropped) {
      Introduce(window);
      return;
    }
    window.role->backlog = window.backlog = std::make_shared<Backlog>();
  });
  for (const auto& [name, field] :
       {std::pair{"set_title", &Window::title}, std::pair{"set_app_id", &Window::app}}) {
    OnRole(xdg_toplevel_interface, true, name, [this, field = field](Call& call, Window& window) {
      window.*field = call[0].text.substr(0, kLongestName);
      host_.OnChanged();
    });
  }
  OnRole(xdg_toplevel_interface, true, "set_parent", [this](Call& call, Window& window) {
    // GTK says that it has none before it names one of another connection's.
    if (!call[0].object && window.has_foreign_owner) return;
    window.parent = WindowOfRole(call[0].object);
    window.has_foreign_owner = false;
    host_.OnChanged();
  });
  // That would put it over the person's work. A compositor may say no as well.
  OnRole(xdg_toplevel_interface, true, "set_fullscreen", [this](Call& call, Window& window) {
    call.dropped = window.shown && host_.IsDriven();
    if (call.dropped) Configure(window);
  });
  for (const bool on : {true, false}) {
    OnRole(xdg_toplevel_interface, true, on ? "set_maximized" : "unset_maximized",
           [this, on](Call& /*call*/, Window& window) {
             if (!window.backlog) return;
             window.states =
                 on ? std::set<uint32_t>{XDG_TOPLEVEL_STATE_MAXIMIZED} : std::set<uint32_t>();
             window.configured_size = on ? screen_ : Box{};
             if (window.configured) Configure(window);
           });
  }
}

void Shell::HookDecorations() {
  // A compositor that draws no frame corrects this when it gets the window.
  relay_.OnRequest(zxdg_decoration_manager_v1_interface, "get_toplevel_decoration",
                   [](Call& call) { call[0].As<Role>()->window = WindowOfRole(call[1].object); });
  for (const char* name : {"set_mode", "unset_mode"}) {
    OnRole(zxdg_toplevel_decoration_v1_interface, true, name, [this](Call& call, Window& window) {
      if (!window.backlog) return;
      relay_.Tell(call.target, "configure",
                  call.args.empty() ? Args{uint32_t{ZXDG_TOPLEVEL_DECORATION_V1_MODE_SERVER_SIDE}}
                                    : call.args);
      if (window.configured) Configure(window);
    });
  }
}

void Shell::HookPopups() {
  relay_.OnRequest(xdg_surface_interface, "get_popup", [this](Call& call) {
    auto& popup = call.Self<Window>();
    auto* parent = call[1].As<Window>();
    BeginRole(popup, call[0].object);
    popup.parent = parent;
    if (parent == nullptr) {
      Introduce(popup);
      return;
    }
    popup.withheld = host_.IsDriven() || parent->withheld;
    call.dropped = popup.withheld || (parent->role && parent->role->real_id == 0);
    if (!call.dropped) Introduce(popup);
    Place(popup, *call[2].As<Positioner>());
  });
  OnRole(xdg_popup_interface, true, "grab",
         [](Call& /*call*/, Window& popup) { popup.grabs = true; });
  OnRole(xdg_popup_interface, true, "reposition", [this](Call& call, Window& popup) {
    if (call.target.real_id != 0) return;
    Place(popup, *call[0].As<Positioner>());
    relay_.Tell(call.target, "repositioned", {call[1]});
    Configure(popup);
  });
  OnRole(xdg_popup_interface, false, "configure", [this](Call& call, Window& popup) {
    call.dropped = popup.awaits_answer;
    if (!call.dropped) popup.place = BoxOf(call);
    host_.OnChanged();
  });
}

// The app answers only configures that bear the proxy's serials, some of which stand for real ones.
void Shell::HookConfigures() {
  OnRole(xdg_toplevel_interface, false, "configure", [this](Call& call, Window& window) {
    call.dropped = true;
    window.configured_size = {0, 0, Tamed(call[0].integer()), Tamed(call[1].integer())};
    window.states.clear();
    for (const uint32_t state : FromArray(call[2].text)) {
      if (state <= XDG_TOPLEVEL_STATE_TILED_BOTTOM) window.states.insert(state);
    }
    TellStates(window);
  });
  relay_.OnEvent(xdg_surface_interface, "configure", [this](Call& call) {
    call.dropped = true;
    auto& window = call.Self<Window>();
    if (!window.role) return;
    if (!std::exchange(window.awaits_answer, false)) {
      EndConfigure(window, call[0].word);
      return;
    }
    relay_.Ask(call.target, "ack_configure", call.args);
    if (!window.IsPopup()) EndConfigure(window, std::nullopt);
    Show(window);
    Adopt();
  });
  relay_.OnRequest(xdg_surface_interface, "ack_configure", [](Call& call) {
    auto& configures = call.Self<Window>().configures;
    std::optional<uint32_t> real;
    for (; !configures.empty() && configures.front().first <= call[0].word;
         configures.pop_front()) {
      if (configures.front().second) real = configures.front().second;
    }
    call.dropped = !real;
    call[0] = real.value_or(0);
  });
}

void Shell::HookOutputs() {
  relay_.OnEvent(wl_output_interface, "geometry",
                 [](Call& call) { call.Self<Output>().turned = call[7].word % 2 == 1; });
  relay_.OnEvent(wl_output_interface, "mode", [](Call& call) {
    if ((call[0].word & WL_OUTPUT_MODE_CURRENT) == 0) return;
    call.Self<Output>().mode = {0, 0, Tamed(call[1].integer()), Tamed(call[2].integer())};
  });
  relay_.OnEvent(wl_output_interface, "scale",
                 [](Call& call) { call.Self<Output>().scale = std::max(1, call[0].integer()); });
  relay_.OnEvent(wl_output_interface, "done", [this](Call& call) {
    const auto& output = call.Self<Output>();
    if (output.mode.empty()) return;
    screen_ = {0, 0, output.mode.width / output.scale, output.mode.height / output.scale};
    if (output.turned) std::swap(screen_.width, screen_.height);
  });
}

bool Shell::OnCommit(Surface& surface) {
  if (surface.parent && surface.id == 0) surface.id = host_.NewId();
  Window* window = surface.window.get();
  if (window == nullptr) return true;
  if (!window->role) return !window->withheld && window->object->real_id != 0;
  if (std::exchange(window->geometry, window->next_geometry) != window->geometry) {
    OnPainted(surface, std::nullopt);
  }
  if (!surface.picture) return OnEmptyCommit(*window);
  if (window->id == 0) {
    window->id = host_.NewId();
    Adopt();
  }
  if (window->role->real_id == 0 || window->awaits_answer) return false;
  window->shown = true;
  return true;
}

bool Shell::OnEmptyCommit(Window& window) {
  const bool closes = std::exchange(window.id, 0) != 0;
  if (closes) window.configured = false;
  if (std::exchange(window.shown, false)) {
    window.introduced = false;
    return true;
  }
  if (window.role->real_id != 0 && !std::exchange(window.introduced, true)) {
    window.configured = true;
    return true;
  }
  if (!closes && !std::exchange(window.configured, true)) Configure(window);
  return false;
}

void Shell::OnPainted(Surface& surface, std::optional<Box> area) {
  Surface* top = &surface;
  while (top->parent) top = top->parent.get();
  Window* window = top->window.get();
  if (window == nullptr) return;
  if (!area) host_.OnChanged();
  if (!window->IsOpen()) return;
  for (const Layer& layer : LayersOf(*window)) {
    const auto placed = std::ranges::find(layer.surfaces, &surface, &Placed::surface);
    if (area && placed == layer.surfaces.end()) continue;
    const Box box = area ? area->Moved(placed->box.origin()) & layer.bounds : layer.bounds;
    if (!box.empty()) host_.OnPainted(layer.id, box.At(box.origin() - layer.bounds.origin()));
  }
}

void Shell::TellStates(Window& window) {
  std::set<uint32_t> states = window.states;
  if (pretends_) states.erase(XDG_TOPLEVEL_STATE_ACTIVATED);
  if (pretended_.get() == &window) states.insert(XDG_TOPLEVEL_STATE_ACTIVATED);
  window.told_active = states.contains(XDG_TOPLEVEL_STATE_ACTIVATED);
  relay_.Tell(*window.role, "configure",
              {window.configured_size.width, window.configured_size.height,
               ToArray({states.begin(), states.end()})});
  host_.OnChanged();
}

void Shell::EndConfigure(Window& window, std::optional<uint32_t> real_serial) {
  if (window.configures.size() == kMostUnanswered) window.configures.pop_front();
  window.configures.emplace_back(serials_.Neutral(), real_serial);
  relay_.Tell(*window.object, "configure", {window.configures.back().first});
}

void Shell::Configure(Window& window) {
  if (window.IsPopup()) {
    const Box& place = window.place;
    relay_.Tell(*window.role, "configure", {place.x, place.y, place.width, place.height});
  } else {
    // The app may have taken another size since the compositor last named one.
    if (IsFloating(window) && window.configures.empty() && !window.configured_size.empty() &&
        window.IsOpen()) {
      window.configured_size = window.Bounds();
    }
    TellStates(window);
  }
  EndConfigure(window, std::nullopt);
}

// As if the window lay in the top left corner of a screen that is large enough for it.
void Shell::Place(Window& popup, const Positioner& rules) {
  Window* root = popup.Root();
  if (root == nullptr || !popup.parent) return;
  const Box room = screen_ | root->Bounds();
  popup.place = PlacePopup(rules, room.At(Point{} - popup.parent->Bounds().origin()));
  host_.OnChanged();
}

bool Shell::IsFloating(const Window& window) {
  return window.states.size() == window.states.count(XDG_TOPLEVEL_STATE_ACTIVATED);
}

void Shell::PretendActive(Window* window) {
  pretended_ = window;
  pretends_ = window != nullptr;
  // The one that ceases to be active hears first.
  for (const bool becomes : {false, true}) {
    for (Window* each : Windows()) {
      const bool active =
          pretends_ ? each == window : each->states.contains(XDG_TOPLEVEL_STATE_ACTIVATED);
      if (active == becomes && active != each->told_active) Configure(*each);
    }
  }
}

bool Shell::Resize(Window& window, const Box& size) {
  if (!IsFloating(window) && window.shown) return false;
  window.states = IsFloating(window) ? window.states : std::set<uint32_t>();
  window.configured_size = size;
  TellStates(window);
  EndConfigure(window, std::nullopt);
  return true;
}

void Shell::Close(Window& window) { relay_.Tell(*window.role, "close"); }

void Shell::Ping(Window& window, std::function<void()> done) {
  if (pings_.size() == kMostUnanswered) pings_.pop_front();
  pings_.emplace_back(host_.IsDriven() ? serials_.ForAgent() : serials_.Neutral(), std::move(done));
  relay_.Tell(*window.base, "ping", {pings_.back().first});
}

void Shell::Reveal() {
  for (Window* window : Living(windows_)) window->withheld = false;
  Adopt();
}

void Shell::Show(Window& window) {
  if (!window.IsOpen()) return;
  Surface& surface = *window.surface.get();
  surface.unsent = surface.picture->size;
  surface.offset = {};
  surfaces_.Present(surface);
  window.shown = true;
  host_.OnChanged();
}

// Makes each window that is no longer withheld, once the compositor shows what it belongs to.
void Shell::Adopt() {
  for (Window* window : Living(windows_)) {
    const Window* parent = window->has_foreign_owner ? nullptr : window->parent.get();
    const bool is_ready = window->IsPopup()
                              ? parent != nullptr && parent->shown && !window->place.empty()
                              : parent == nullptr || !parent->awaits_answer;
    if (window->withheld || window->role->real_id != 0 || !window->IsOpen() ||
        !window->base->alive || !is_ready)
      continue;
    Introduce(*window);
    if (window->IsPopup()) {
      MakePopup(*window);
    } else {
      relay_.Ask(*window->object, "get_toplevel", {window->role});
      if (const auto backlog = std::exchange(window->backlog, nullptr))
        relay_.Replay(std::move(*backlog));
    }
    const Box geometry = window->Geometry();
    if (!window->geometry.empty())
      relay_.Ask(*window->object, "set_window_geometry",
                 {geometry.x, geometry.y, geometry.width, geometry.height});
    relay_.Ask(*window->surface->object, "commit");
    window->adopted = window->awaits_answer = window->introduced = true;
  }
}

// At the place that the app believes it has.
void Shell::MakePopup(Window& popup) {
  const Box& place = popup.place;
  const auto rules = std::make_shared<Object>(xdg_positioner_interface, popup.base->version);
  relay_.Ask(*popup.base, "create_positioner", {rules});
  relay_.Ask(*rules, "set_size", {place.width, place.height});
  relay_.Ask(*rules, "set_anchor_rect", {0, 0, 1, 1});
  relay_.Ask(*rules, "set_anchor", {uint32_t{XDG_POSITIONER_ANCHOR_TOP_LEFT}});
  relay_.Ask(*rules, "set_gravity", {uint32_t{XDG_POSITIONER_GRAVITY_BOTTOM_RIGHT}});
  relay_.Ask(*rules, "set_offset", {place.x, place.y});
  relay_.Ask(*rules, "set_constraint_adjustment",
             {uint32_t{XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_SLIDE_X} |
              XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_SLIDE_Y});
  relay_.Ask(*popup.object, "get_popup", {popup.role, popup.parent.get(), rules});
  relay_.Ask(*rules, "destroy");
}

void Shell::DismissRevealedMenus() {
  const std::vector<Window*> menus = Menus();
  for (const Window* menu : std::views::reverse(menus)) {
    if (menu->adopted) relay_.Tell(*menu->role, "popup_done");
  }
}

std::vector<Window*> Shell::Windows() {
  std::vector<Window*> windows = Living(windows_);
  std::erase_if(windows, [](const Window* one) { return one->IsPopup() || !one->IsOpen(); });
  std::ranges::reverse(windows);
  return windows;
}

std::vector<Layer> Shell::Layers(Window& window) {
  std::vector<Layer> layers = LayersOf(window);
  for (Window* popup : Living(windows_)) {
    if (popup->IsPopup() && popup->IsOpen() && popup->Root() == &window) {
      std::ranges::move(LayersOf(*popup), std::back_inserter(layers));
    }
  }
  return layers;
}

std::vector<Window*> Shell::Menus() {
  std::vector<Window*> menus = Living(windows_);
  std::erase_if(menus, [](const Window* one) { return !one->grabs || !one->IsOpen(); });
  return menus;
}

bool Shell::IsOpening() {
  return std::ranges::any_of(Living(windows_), [this](const Window* window) {
    return !window->IsOpen() && clock_.Now() < window->made_at + kLongestOpening;
  });
}

bool Shell::HasWithheld() { return std::ranges::any_of(Living(windows_), &Window::withheld); }

}  // namespace backseat::proxy
