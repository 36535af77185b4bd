#include "tests/conformance/canvas.h"

#include <xcb/xcb.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <thread>

#include "absl/strings/str_cat.h"

namespace backseat::conformance {
namespace {

template <typename T>
auto Own(T* reply) {
  return std::unique_ptr<T, decltype(&std::free)>(reply, &std::free);
}

// Larger than the suite makes any window.
constexpr uint16_t kSheetSize = 1024;

class X11Canvas final : public Canvas {
 public:
  X11Canvas(const Box& bounds, uint32_t color, Recorder record)
      : record_(std::move(record)), window_(Create(bounds, color, /*popup=*/false)) {
    Set(window_, XCB_ATOM_WM_NAME, XCB_ATOM_STRING, 8, std::strlen(kCanvasTitle), kCanvasTitle);
    // WM_SIZE_HINTS that have the window itself, and not its frame, put at the given place.
    std::array<uint32_t, 18> hints{1U | 512U};
    hints.back() = XCB_GRAVITY_STATIC;
    Set(window_, XCB_ATOM_WM_NORMAL_HINTS, XCB_ATOM_WM_SIZE_HINTS, 32, hints.size(), hints.data());
    xcb_map_window(x_, window_);
    xcb_flush(x_);
    std::thread([this] {
      while (const auto event = Own(xcb_wait_for_event(x_))) Handle(*event);
    }).detach();
  }

  uint64_t id() const override { return window_; }

  void Paint(const Box& area, uint32_t color) override {
    Fill(window_, area, color);
    Show(window_, area);
  }

  void Place(const Box& bounds) override {
    const std::array values{bounds.x, bounds.y, bounds.width, bounds.height};
    xcb_configure_window(x_, window_,
                         XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y | XCB_CONFIG_WINDOW_WIDTH |
                             XCB_CONFIG_WINDOW_HEIGHT,
                         values.data());
    xcb_flush(x_);
  }

  void OpenPopup(const Box& bounds, uint32_t color) override {
    const xcb_window_t popup = Create(bounds, color, /*popup=*/true);
    Set(popup, XCB_ATOM_WM_TRANSIENT_FOR, XCB_ATOM_WINDOW, 32, 1, &window_);
    xcb_map_window(x_, popup);
    xcb_flush(x_);
  }

  void Hide() override {
    xcb_unmap_window(x_, window_);
    xcb_flush(x_);
  }

 private:
  xcb_window_t Create(const Box& bounds, uint32_t color, bool popup) {
    const xcb_window_t window = xcb_generate_id(x_);
    const std::array<uint32_t, 2> values{
        popup ? 1U : 0U, XCB_EVENT_MASK_EXPOSURE | XCB_EVENT_MASK_BUTTON_PRESS |
                             XCB_EVENT_MASK_BUTTON_RELEASE | XCB_EVENT_MASK_KEY_PRESS};
    const xcb_rectangle_t place = ToX(bounds);
    xcb_create_window(x_, XCB_COPY_FROM_PARENT, window, screen_->root, place.x, place.y,
                      place.width, place.height, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT,
                      XCB_COPY_FROM_PARENT, XCB_CW_OVERRIDE_REDIRECT | XCB_CW_EVENT_MASK,
                      values.data());
    const Sheet sheet{xcb_generate_id(x_), xcb_generate_id(x_)};
    xcb_create_pixmap(x_, screen_->root_depth, sheet.pixmap, window, kSheetSize, kSheetSize);
    xcb_create_gc(x_, sheet.pen, window, 0, nullptr);
    {
      const std::scoped_lock lock(mutex_);
      sheets_[window] = sheet;
    }
    Fill(window, {0, 0, kSheetSize, kSheetSize}, color);
    return window;
  }

  static xcb_rectangle_t ToX(const Box& box) {
    return {static_cast<int16_t>(box.x), static_cast<int16_t>(box.y),
            static_cast<uint16_t>(box.width), static_cast<uint16_t>(box.height)};
  }

  void Set(xcb_window_t window, xcb_atom_t name, xcb_atom_t type, uint8_t bits, size_t count,
           const void* data) {
    xcb_change_property(x_, XCB_PROP_MODE_REPLACE, window, name, type, bits,
                        static_cast<uint32_t>(count), data);
  }

  void Fill(xcb_window_t window, const Box& area, uint32_t color) {
    const std::scoped_lock lock(mutex_);
    const Sheet& sheet = sheets_.at(window);
    const xcb_rectangle_t rect = ToX(area);
    xcb_change_gc(x_, sheet.pen, XCB_GC_FOREGROUND, &color);
    xcb_poly_fill_rectangle(x_, sheet.pixmap, sheet.pen, 1, &rect);
  }

  void Show(xcb_window_t window, const Box& area) {
    const std::scoped_lock lock(mutex_);
    const Sheet& sheet = sheets_.at(window);
    const xcb_rectangle_t rect = ToX(area);
    xcb_copy_area(x_, sheet.pixmap, window, sheet.pen, rect.x, rect.y, rect.x, rect.y, rect.width,
                  rect.height);
    xcb_flush(x_);
  }

  void Handle(const xcb_generic_event_t& event) {
    const int type = event.response_type & 0x7f;
    if (type == XCB_EXPOSE) {
      const auto& expose = reinterpret_cast<const xcb_expose_event_t&>(event);
      Show(expose.window, {expose.x, expose.y, expose.width, expose.height});
    } else if (type == XCB_KEY_PRESS) {
      HandleKey(reinterpret_cast<const xcb_key_press_event_t&>(event));
    } else if (type == XCB_BUTTON_PRESS || type == XCB_BUTTON_RELEASE) {
      HandleButton(reinterpret_cast<const xcb_button_press_event_t&>(event),
                   type == XCB_BUTTON_PRESS);
    }
  }

  void HandleButton(const xcb_button_press_event_t& event, bool down) {
    const char* where = event.event == window_ ? "" : "popup ";
    if (event.detail == XCB_BUTTON_INDEX_1 || event.detail == XCB_BUTTON_INDEX_3) {
      record_(absl::StrCat(where, down ? "down " : "up ",
                           event.detail == XCB_BUTTON_INDEX_1 ? "left " : "right ", event.event_x,
                           " ", event.event_y));
    } else if (down && (event.detail == XCB_BUTTON_INDEX_4 || event.detail == XCB_BUTTON_INDEX_5)) {
      record_(absl::StrCat(where, "wheel ", event.detail == XCB_BUTTON_INDEX_4 ? "up" : "down"));
    }
  }

  void HandleKey(const xcb_key_press_event_t& event) {
    const auto mapping = Own(
        xcb_get_keyboard_mapping_reply(x_, xcb_get_keyboard_mapping(x_, event.detail, 1), nullptr));
    const int level = (event.state & XCB_MOD_MASK_SHIFT) != 0 ? 1 : 0;
    const xcb_keysym_t symbol = xcb_get_keyboard_mapping_keysyms(mapping.get())[level];
    // The keysyms of ASCII are its codes.
    if (symbol >= ' ' && symbol <= '~') record_("key " + std::string(1, static_cast<char>(symbol)));
  }

  // What a window shows is kept here, and copied to it whenever the server asks.
  struct Sheet {
    xcb_pixmap_t pixmap;
    xcb_gcontext_t pen;
  };

  xcb_connection_t* const x_ = xcb_connect(nullptr, nullptr);
  const xcb_screen_t* const screen_ = xcb_setup_roots_iterator(xcb_get_setup(x_)).data;
  const Recorder record_;
  std::mutex mutex_;
  std::map<xcb_window_t, Sheet> sheets_;
  const xcb_window_t window_;
};

}  // namespace

std::unique_ptr<Canvas> OpenCanvas(const Box& bounds, uint32_t color, Recorder record) {
  return std::make_unique<X11Canvas>(bounds, color, std::move(record));
}

}  // namespace backseat::conformance
