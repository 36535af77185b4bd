#include "common/os/main_loop.h"

namespace backseat {

int RunBesideMainLoop(const std::function<int()>& service) { return service(); }

}  // namespace backseat
