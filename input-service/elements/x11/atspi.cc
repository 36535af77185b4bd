// The seam of accessibility.h, over AT-SPI.

#include "common/base/status_macros.h"
#include "common/x11/popups.h"
#include "common/x11/property.h"
#include "input-service/elements/accessibility.h"
#include "input-service/elements/x11/atspi_window.h"
#include "input-service/elements/x11/shown_objects.h"
#include "input-service/elements/x11/tree_events.h"

namespace backseat {
namespace x11 {
namespace {

// `margins` is a property of left, right, top and bottom.
DesktopRect Grown(const DesktopRect& rect, const Property& margins, double sign) {
  const std::span<const uint32_t> by = margins.values();
  if (by.size() != 4) return rect;
  return {rect.x - (sign * by[0]), rect.y - (sign * by[2]), rect.width + (sign * (by[0] + by[1])),
          rect.height + (sign * (by[2] + by[3]))};
}

absl::StatusOr<WindowShape> ShapeOf(const Connection& x, xcb_window_t id) {
  const Property frame(x, id, "_NET_FRAME_EXTENTS");
  const Property shadow(x, id, "_GTK_FRAME_EXTENTS");
  const std::vector<TopLevel> windows = ScanTopLevels(x);
  const TopLevel* window = FindTopLevel(windows, id);
  if (window == nullptr) return absl::NotFoundError("the window has closed");
  WindowShape shape{.title = window->title,
                    .client = window->bounds,
                    .framed = Grown(window->bounds, frame, 1),
                    .content = Grown(window->bounds, shadow, -1)};
  for (const TopLevel& popup : PopupsOf(windows, *window)) shape.popups.push_back(popup.bounds);
  return shape;
}

class Atspi final : public Accessibility {
 public:
  absl::StatusOr<std::unique_ptr<AccessibleWindow>> Open(const v1::Window& window,
                                                         Instant deadline) override {
    if (!x_.ok()) return absl::UnavailableError(x_.status().message());
    ASSIGN_OR_RETURN(const std::string address, locator_.Address(deadline));
    ASSIGN_OR_RETURN(const std::shared_ptr<App> app,
                     directory_.Find(address, window.pid(), window.process_generation(), deadline));
    ASSIGN_OR_RETURN(WindowShape shape, ShapeOf(**x_, window.id()));
    auto opened = OpenAtspiWindow(app, std::move(shape), shown_.Of(app->root().name), deadline);
    if (absl::IsNotFound(opened.status())) directory_.Forget(*app);
    return opened;
  }

  uint64_t TreeVersion(int /*pid*/) override { return events_.Version(); }

  bool AwaitVersionAfter(int pid, uint64_t version, Instant deadline) override {
    return events_.AwaitVersionAfter(pid, version, deadline);
  }

 private:
  BusLocator locator_;
  TreeEvents events_{locator_};
  ShownObjects shown_{locator_};
  AppDirectory directory_;
  const absl::StatusOr<std::unique_ptr<Connection>> x_ = Connection::Open();
};

}  // namespace
}  // namespace x11

std::unique_ptr<Accessibility> MakeAccessibility() { return std::make_unique<x11::Atspi>(); }

}  // namespace backseat
