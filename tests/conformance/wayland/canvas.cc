#include "tests/conformance/canvas.h"

#include <absl/strings/str_cat.h>
#include <linux/input-event-codes.h>
#include <poll.h>
#include <sys/mman.h>
#include <wayland_protocols.h>
#include <xkbcommon/xkbcommon.h>

#include <map>
#include <mutex>
#include <thread>

#include "common/wayland/shared_memory.h"

namespace backseat::conformance {
namespace {

// Larger than the suite makes any window.
constexpr int kSheetEdge = 1024;

class WaylandCanvas final : public Canvas {
 public:
  WaylandCanvas(const Box& bounds, uint32_t color, Recorder record) : record_(std::move(record)) {
    Listen(wl_display_get_registry(display_));
    wl_display_roundtrip(display_);
    Listen(wl_seat_get_pointer(seat_));
    Listen(wl_seat_get_keyboard(seat_));
    Begin(window_, bounds, color);
    xdg_toplevel* role = xdg_surface_get_toplevel(window_.xdg);
    xdg_toplevel_set_title(role, kCanvasTitle);
    wl_surface_commit(window_.surface);
    wl_display_flush(display_);
    std::thread([this] {
      for (pollfd readable{wl_display_get_fd(display_), POLLIN, 0}; poll(&readable, 1, -1) > 0;) {
        const std::scoped_lock lock(mutex_);
        if (wl_display_dispatch(display_) < 0) return;
        wl_display_flush(display_);
      }
    }).detach();
  }

  // The proxy gives it one.
  uint64_t id() const override { return 0; }

  void Paint(const Box& area, uint32_t color) override {
    const std::scoped_lock lock(mutex_);
    Fill(window_, area, color);
    Show(window_, area);
  }

  void Place(const Box& bounds) override {
    const std::scoped_lock lock(mutex_);
    window_.bounds = bounds;
    Show(window_, {0, 0, kSheetEdge, kSheetEdge});
  }

  void OpenPopup(const Box& bounds, uint32_t color) override {
    const std::scoped_lock lock(mutex_);
    Begin(popup_, bounds, color);
    xdg_positioner* rules = xdg_wm_base_create_positioner(shell_);
    xdg_positioner_set_size(rules, bounds.width, bounds.height);
    xdg_positioner_set_anchor_rect(rules, bounds.x - window_.bounds.x, bounds.y - window_.bounds.y,
                                   1, 1);
    xdg_positioner_set_anchor(rules, XDG_POSITIONER_ANCHOR_TOP_LEFT);
    xdg_positioner_set_gravity(rules, XDG_POSITIONER_GRAVITY_BOTTOM_RIGHT);
    xdg_surface_get_popup(popup_.xdg, window_.xdg, rules);
    wl_surface_commit(popup_.surface);
    wl_display_flush(display_);
  }

  void Hide() override {
    const std::scoped_lock lock(mutex_);
    hidden_ = true;
    wl_surface_attach(window_.surface, nullptr, 0, 0);
    wl_surface_commit(window_.surface);
    wl_display_flush(display_);
  }

 private:
  struct Sheet {
    Box bounds;
    wl_surface* surface = nullptr;
    xdg_surface* xdg = nullptr;
    std::unique_ptr<wayland::SharedMemory> memory;
    wl_shm_pool* pool = nullptr;
  };

  void Listen(void* object) {
    const auto dispatch = [](const void* self, void* target, uint32_t /*opcode*/,
                             const wl_message* message, wl_argument* args) {
      const std::string type = wl_proxy_get_class(static_cast<wl_proxy*>(target));
      static_cast<WaylandCanvas*>(const_cast<void*>(self))
          ->Handle(absl::StrCat(type, ".", message->name), target, args);
      return 0;
    };
    wl_proxy_add_dispatcher(static_cast<wl_proxy*>(object), dispatch, this, nullptr);
  }

  void Begin(Sheet& sheet, const Box& bounds, uint32_t color) {
    constexpr int kBytes = 4 * kSheetEdge * kSheetEdge;
    sheet.bounds = bounds;
    sheet.surface = wl_compositor_create_surface(compositor_);
    sheet.xdg = xdg_wm_base_get_xdg_surface(shell_, sheet.surface);
    Listen(sheet.xdg);
    sheet.memory = wayland::SharedMemory::Create(kBytes);
    sheet.pool = wl_shm_create_pool(shm_, sheet.memory->file()->get(), kBytes);
    Fill(sheet, {0, 0, kSheetEdge, kSheetEdge}, color);
  }

  static void Fill(const Sheet& sheet, const Box& area, uint32_t color) {
    auto* pixels = reinterpret_cast<uint32_t*>(sheet.memory->data());
    for (int y = area.y; y < area.y + area.height; ++y) {
      std::fill_n(pixels + (y * kSheetEdge) + area.x, area.width, color);
    }
  }

  void Show(const Sheet& sheet, const Box& area) {
    wl_surface_attach(
        sheet.surface,
        wl_shm_pool_create_buffer(sheet.pool, 0, sheet.bounds.width, sheet.bounds.height,
                                  4 * kSheetEdge, WL_SHM_FORMAT_XRGB8888),
        0, 0);
    wl_surface_damage(sheet.surface, area.x, area.y, area.width, area.height);
    wl_surface_commit(sheet.surface);
    wl_display_flush(display_);
  }

  void Bind(wl_registry* registry, uint32_t name, std::string_view type) {
    const auto bind = [&]<typename T>(const wl_interface& wanted, T*& object) {
      if (type == wanted.name)
        object = static_cast<T*>(wl_registry_bind(registry, name, &wanted, 1));
    };
    bind(wl_compositor_interface, compositor_);
    bind(wl_shm_interface, shm_);
    bind(wl_seat_interface, seat_);
    bind(xdg_wm_base_interface, shell_);
    if (type == xdg_wm_base_interface.name) Listen(shell_);
  }

  void Handle(std::string_view event, void* target, wl_argument* args) {
    if (event == "wl_registry.global")
      Bind(static_cast<wl_registry*>(target), args[0].u, args[1].s);
    if (event == "xdg_wm_base.ping") xdg_wm_base_pong(shell_, args[0].u);
    if (event == "xdg_surface.configure" && !hidden_) {
      const Sheet& sheet = target == window_.xdg ? window_ : popup_;
      xdg_surface_ack_configure(sheet.xdg, args[0].u);
      Show(sheet, {0, 0, 1, 1});
    }
    HandlePointer(event, args);
    HandleKeyboard(event, args);
  }

  void HandlePointer(std::string_view event, wl_argument* args) {
    if (event == "wl_pointer.enter") {
      where_ = static_cast<void*>(args[1].o) == window_.surface ? "" : "popup ";
    } else if (event == "wl_pointer.motion") {
      point_ = absl::StrCat(wl_fixed_to_int(args[1].f), " ", wl_fixed_to_int(args[2].f));
    } else if (event == "wl_pointer.button") {
      record_(absl::StrCat(where_, args[3].u != 0 ? "down " : "up ",
                           args[2].u == BTN_LEFT ? "left " : "right ", point_));
    } else if (event == "wl_pointer.axis") {
      record_(absl::StrCat(where_, "wheel ", args[2].f > 0 ? "down" : "up"));
    }
  }

  void HandleKeyboard(std::string_view event, wl_argument* args) {
    if (event == "wl_keyboard.keymap") {
      const UniqueFd file(args[1].h);
      const void* text = mmap(nullptr, args[2].u, PROT_READ, MAP_PRIVATE, file.get(), 0);
      keys_ = xkb_state_new(xkb_keymap_new_from_string(xkb_, static_cast<const char*>(text),
                                                       XKB_KEYMAP_FORMAT_TEXT_V1,
                                                       XKB_KEYMAP_COMPILE_NO_FLAGS));
    } else if (event == "wl_keyboard.modifiers") {
      xkb_state_update_mask(keys_, args[1].u, args[2].u, args[3].u, 0, 0, args[4].u);
    } else if (event == "wl_keyboard.key" && args[3].u != 0) {
      const uint32_t character = xkb_state_key_get_utf32(keys_, args[2].u + 8);
      if (character >= ' ' && character <= '~')
        record_("key " + std::string(1, static_cast<char>(character)));
    }
  }

  const Recorder record_;
  std::mutex mutex_;
  wl_display* const display_ = wl_display_connect(nullptr);
  xkb_context* const xkb_ = xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES);
  xkb_state* keys_ = nullptr;
  wl_compositor* compositor_ = nullptr;
  wl_shm* shm_ = nullptr;
  wl_seat* seat_ = nullptr;
  xdg_wm_base* shell_ = nullptr;
  Sheet window_;
  Sheet popup_;
  bool hidden_ = false;
  std::string where_;
  std::string point_;
};

}  // namespace

std::unique_ptr<Canvas> OpenCanvas(const Box& bounds, uint32_t color, Recorder record) {
  return std::make_unique<WaylandCanvas>(bounds, color, std::move(record));
}

}  // namespace backseat::conformance
