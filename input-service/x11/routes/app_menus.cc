#include "input-service/x11/routes/app_menus.h"

#include <thread>

#include "common/x11/popups.h"
#include "common/x11/property.h"

namespace backseat::x11 {
namespace {

constexpr Duration kPatienceForMenus = std::chrono::seconds(1);
constexpr Duration kMenuPollInterval = std::chrono::milliseconds(2);

}  // namespace

bool TakesInput(const Connection& x, xcb_window_t popup) {
  const Property type(x, popup, "_NET_WM_WINDOW_TYPE");
  return !type.Contains(x.Atom("_NET_WM_WINDOW_TYPE_TOOLTIP")) &&
         !type.Contains(x.Atom("_NET_WM_WINDOW_TYPE_DND"));
}

std::vector<xcb_window_t> MenusOf(const Connection& x, std::span<const TopLevel> windows,
                                  xcb_window_t window) {
  std::vector<xcb_window_t> menus;
  const TopLevel* owner = FindTopLevel(windows, window);
  if (owner == nullptr) return menus;
  for (const TopLevel& popup : PopupsOf(windows, *owner)) {
    if (TakesInput(x, popup.id)) menus.push_back(popup.id);
  }
  return menus;
}

bool CloseMenus(const Connection& x, Barriers& barriers, Reader owner,
                const PressEscape& press_escape) {
  const auto open_menus = [&] { return MenusOf(x, ScanTopLevels(x), owner.window); };
  std::vector<xcb_window_t> menus = open_menus();
  if (menus.empty()) return false;
  const Instant deadline = SystemClock().Now() + kPatienceForMenus;
  // One Escape for each level, and none to spare: the window would take it for its own.
  while (!menus.empty() && SystemClock().Now() < deadline) {
    press_escape(owner);
    for (const auto before = menus; menus == before && SystemClock().Now() < deadline;) {
      std::this_thread::sleep_for(kMenuPollInterval);
      menus = open_menus();
    }
  }
  barriers.AwaitApp(owner, deadline - SystemClock().Now(), Duration::zero(), NeverHalt);
  return true;
}

void AdoptPopup(const Connection& x, xcb_window_t popup, xcb_window_t owner) {
  if (Property(x, popup, XCB_ATOM_WM_TRANSIENT_FOR).exists()) return;
  xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, popup, XCB_ATOM_WM_TRANSIENT_FOR,
                      XCB_ATOM_WINDOW, 32, 1, &owner);
  x.Sync();
}

}  // namespace backseat::x11
