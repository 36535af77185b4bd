#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace backseat::conformance {

// In desktop units.
struct Box {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

inline constexpr const char* kCanvasTitle = "Conformance window";

// A window with no decoration inside its bounds. Colors are 0xRRGGBB, in sRGB.
class Canvas {
 public:
  virtual ~Canvas() = default;

  virtual uint64_t id() const = 0;
  // `area` counts from the window's top left.
  virtual void Paint(const Box& area, uint32_t color) = 0;
  virtual void Place(const Box& bounds) = 0;
  // Opens a popup of this window, which records events as "popup ...".
  virtual void OpenPopup(const Box& bounds, uint32_t color) = 0;
  virtual void Hide() = 0;
};

// Hears "down left X Y", "up right X Y", "wheel down" or "key TEXT", on any thread. Points count
// from the top left of the window that got the event.
using Recorder = std::function<void(const std::string& event)>;

// Each platform's folder defines this. The window opens in front of the others.
std::unique_ptr<Canvas> OpenCanvas(const Box& bounds, uint32_t color, Recorder record);

}  // namespace backseat::conformance
