#include "input-service/atspi/atspi.h"

#include "common/base/status_macros.h"
#include "input-service/atspi/atspi_window.h"
#include "input-service/atspi/shown_objects.h"
#include "input-service/atspi/tree_events.h"

namespace backseat::atspi {
namespace {

class Atspi final : public Accessibility {
 public:
  explicit Atspi(ShapeReader shape_of) : shape_of_(std::move(shape_of)) {}

  absl::StatusOr<std::unique_ptr<AccessibleWindow>> Open(const v1::Window& window,
                                                         Instant deadline) override {
    ASSIGN_OR_RETURN(const std::string address, locator_.Address(deadline));
    ASSIGN_OR_RETURN(const std::shared_ptr<App> app,
                     directory_.Find(address, window.pid(), window.process_generation(), deadline));
    ASSIGN_OR_RETURN(WindowShape shape, shape_of_(window.id()));
    auto opened = OpenAtspiWindow(app, std::move(shape), shown_.Of(app->root().name), deadline);
    if (absl::IsNotFound(opened.status())) directory_.Forget(*app);
    return opened;
  }

  uint64_t TreeVersion(int /*pid*/) override { return events_.Version(); }

  bool AwaitVersionAfter(int pid, uint64_t version, Instant deadline,
                         const Cancellation& cancellation) override {
    return events_.AwaitVersionAfter(pid, version, deadline, cancellation);
  }

 private:
  BusLocator locator_;
  TreeEvents events_{locator_};
  ShownObjects shown_{locator_};
  AppDirectory directory_;
  const ShapeReader shape_of_;
};

}  // namespace

std::unique_ptr<Accessibility> MakeAccessibility(ShapeReader shape_of) {
  return std::make_unique<Atspi>(std::move(shape_of));
}

}  // namespace backseat::atspi
