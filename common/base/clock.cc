#include "common/base/clock.h"

#include <algorithm>
#include <cstdint>

#include "google/protobuf/util/time_util.h"

namespace backseat {
namespace {

using google::protobuf::util::TimeUtil;

class RealClock final : public Clock {
 public:
  Instant Now() const override { return std::chrono::steady_clock::now(); }
  WallTime WallNow() const override { return std::chrono::system_clock::now(); }
};

}  // namespace

const Clock& SystemClock() {
  // Never destroyed, since detached threads read it while the process exits.
  static const Clock& clock = *new RealClock();
  return clock;
}

Duration FromProto(const google::protobuf::Duration& duration) {
  constexpr int64_t kMaxSeconds = 1'000'000'000;
  return std::chrono::seconds(std::clamp<int64_t>(duration.seconds(), -kMaxSeconds, kMaxSeconds)) +
         Duration(duration.nanos());
}

google::protobuf::Duration ToProto(Duration duration) {
  return TimeUtil::NanosecondsToDuration(duration.count());
}

google::protobuf::Timestamp ToProto(WallTime time) {
  return TimeUtil::MicrosecondsToTimestamp(
      std::chrono::floor<std::chrono::microseconds>(time.time_since_epoch()).count());
}

}  // namespace backseat
