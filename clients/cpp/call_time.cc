#include "clients/cpp/call_time.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/numbers.h"
#include "backseat/v1/desktop.pb.h"
#include "common/base/utf8.h"
#include "common/model/action_traits.h"

namespace backseat::cli {
namespace {

using std::chrono::milliseconds;
using std::chrono::minutes;
using std::chrono::seconds;

// The server turns a longer wait down at once.
Duration Bounded(Duration wait) { return std::clamp<Duration>(wait, {}, minutes(5)); }

// No less than the coordinator allows the input service, so that its own answer comes first.
Duration TimeOf(const v1::Action& action, Duration settling) {
  const auto events = static_cast<int64_t>(CountCharacters(action.type_text().text()) +
                                           CountCharacters(action.insert_text().text()) +
                                           CountCharacters(action.set_value().value())) +
                      action.drag().path_size() + std::abs(int64_t{action.scroll().dx()}) +
                      std::abs(int64_t{action.scroll().dy()}) +
                      (20 * int64_t{action.click().count()});
  Duration time = milliseconds(1500 + (10 * events)) + Bounded(PauseOf(action));
  if (IsCommand(action)) time += seconds(10) + settling;
  return time;
}

}  // namespace

absl::StatusOr<Duration> CallTimeout() {
  const char* text = std::getenv("BACKSEAT_CALL_TIMEOUT");  // NOLINT(concurrency-mt-unsafe)
  if (text == nullptr || *text == '\0') return minutes(1);
  if (double count = 0; absl::SimpleAtod(text, &count) && count > 0 && count <= 86'400) {
    return std::chrono::duration_cast<Duration>(count * seconds(1));
  }
  return absl::InvalidArgumentError("BACKSEAT_CALL_TIMEOUT takes seconds, above 0 and up to 86400");
}

Duration WorkTime(const google::protobuf::Message& request) {
  if (const auto* wait = dynamic_cast<const v1::WaitForRequest*>(&request)) {
    return wait->has_timeout() ? Bounded(FromProto(wait->timeout())) : seconds(10);
  }
  if (const auto* help = dynamic_cast<const v1::AskForHelpRequest*>(&request)) {
    return help->has_wait() ? Bounded(FromProto(help->wait())) : seconds(30);
  }
  // It waits for an action that still runs, whose length it does not know.
  if (dynamic_cast<const v1::GetActionRequest*>(&request) != nullptr) return minutes(6);
  const auto* act = dynamic_cast<const v1::ActRequest*>(&request);
  if (act == nullptr) return {};
  const Duration settling = Bounded(std::max<Duration>(
      {seconds(1), FromProto(act->refresh().min_wait()), FromProto(act->refresh().max_wait())}));
  Duration time = settling;
  // Any step may wait for its element or condition, and then for a dialog.
  const Duration waiting =
      act->has_step_timeout() ? Bounded(FromProto(act->step_timeout())) : seconds(10);
  const bool follows = Follows(*act);
  for (const v1::Action& action : act->actions()) {
    if (follows && !action.has_wait())
      time += (action.has_choose_file() ? 2 : 1) * (waiting + settling + seconds(10));
    time = std::min<Duration>(time + TimeOf(action, settling), std::chrono::days(7));
  }
  return time;
}

}  // namespace backseat::cli
