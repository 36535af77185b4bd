#include "input-service/x11/devices/key_recipient.h"

#include <xcb/record.h>
#include <xcb/xinput.h>

#include <array>
#include <span>

namespace backseat::x11 {
namespace {

// Categories of recorded data.
constexpr uint8_t kFromServer = 0;
constexpr uint8_t kEndOfData = 5;
constexpr size_t kEventBytes = 32;

bool HoldsKeyPress(std::span<const uint8_t> events) {
  for (; events.size() >= kEventBytes; events = events.subspan(kEventBytes)) {
    const auto& event = *reinterpret_cast<const xcb_ge_generic_event_t*>(events.data());
    const bool generic = event.response_type == XCB_GE_GENERIC;
    if (generic ? event.event_type == XCB_INPUT_KEY_PRESS : event.response_type == XCB_KEY_PRESS) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool RealKeysReachAppOf(const Connection& x, xcb_window_t window,
                        const std::function<void()>& tap) {
  const auto opened = Connection::Open({&xcb_record_id});
  if (!opened.ok()) return false;
  const Connection& data = **opened;
  xcb_record_range_t presses{};
  presses.delivered_events = {XCB_KEY_PRESS, XCB_KEY_PRESS};
  xcb_record_range_t generic{};
  generic.delivered_events = {XCB_GE_GENERIC, XCB_GE_GENERIC};
  const std::array ranges = {presses, generic};
  const xcb_record_context_t context = xcb_generate_id(data.get());
  if (!data.Succeeded(xcb_record_create_context_checked(data.get(), context, 0, 1, ranges.size(),
                                                        &window, ranges.data()))) {
    return false;
  }
  const auto recording = xcb_record_enable_context(data.get(), context);
  if (!data.Await(xcb_record_enable_context_reply, recording)) return false;
  tap();
  xcb_record_disable_context(x.get(), context);
  x.Sync();
  bool reached = false;
  while (const auto reply = data.Await(xcb_record_enable_context_reply, recording)) {
    if (reply->category == kEndOfData) break;
    if (reply->category != kFromServer) continue;
    const std::span<const uint8_t> bytes(xcb_record_enable_context_data(reply.get()),
                                         size_t{reply->length} * 4);
    reached |= HoldsKeyPress(bytes);
  }
  return reached;
}

}  // namespace backseat::x11
