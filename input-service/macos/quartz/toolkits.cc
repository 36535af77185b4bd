#include "input-service/macos/quartz/toolkits.h"

#include <algorithm>

#include "absl/strings/match.h"

namespace backseat::quartz {
namespace {

using Marks = std::initializer_list<absl::string_view>;

uint8_t ToolkitOf(const std::string& executable, std::span<const std::string> mapped) {
  const auto has = [&](Marks marks) {
    return std::ranges::any_of(marks, [&](absl::string_view mark) {
      const auto holds = [&](const std::string& path) { return absl::StrContains(path, mark); };
      return holds(executable) || std::ranges::any_of(mapped, holds);
    });
  };
  // Tk reads the real pointer, and GTK takes the front. No source speaks for the others.
  if (mapped.empty() || has({"openAndSavePanelService",
                             "/Tk.framework/",
                             "/libtk8",
                             "/libtcl9tk",
                             "/_tkinter",
                             "/libgdk-",
                             "/libgtk-",
                             "/libqcocoa",
                             "/libawt_lwawt",
                             "/libglass.",
                             "/libswt-",
                             "/XUL",
                             "/libvclplug",
                             "/libSDL",
                             "/SDL2.framework/",
                             "/SDL3.framework/",
                             "/libglfw",
                             "/UnityPlayer",
                             "/UIKit.framework/",
                             "/libwx_",
                             "/Blender.app/",
                             "/Godot",
                             "/UnrealEditor",
                             "/Unity.app/"}))
    return 0;
  // Its framework goes by many names, but not the resources in it. A web app's window is a shim's.
  return has({" Framework.framework/", "_100_percent.pak", "/resources.pak", "/app_mode_loader"})
             ? kChromium
             : kCocoa;
}

}  // namespace

ToolkitQuirks QuirksOf(const std::string& executable, std::span<const std::string> mapped) {
  constexpr Route kPost = Route::kPidEvent;
  ToolkitQuirks quirks{.id = ToolkitOf(executable, mapped),
                       .polls = false,
                       .shares_focus = false,
                       .asks_for_pointer = false,
                       .double_click_reach = 12,
                       .polls_buttons = false,
                       .chord_like_paste = "cmd+v"};
  if (quirks.id == kCocoa)
    quirks.routes = {.click = kPost, .drag = kPost, .wheel = kPost, .keys = kPost};
  if (quirks.id == kChromium) quirks.routes = {.click = kPost, .keys = kPost};
  // Apps ask the system which modifiers are down.
  quirks.routes.buttons_take_keys = quirks.routes.wheel_takes_keys = false;
  quirks.routes.stand_in = Route::kStandIn;
  return quirks;
}

}  // namespace backseat::quartz
