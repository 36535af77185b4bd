#include "input-service/x11/clipboard/selection_reader.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "common/base/status_macros.h"
#include "common/x11/events.h"
#include "input-service/commands/clipboard.h"
#include "input-service/x11/screen_queries.h"

namespace backseat::x11 {
namespace {

// For each answer; an image may have to be encoded first.
constexpr Duration kOwnerPatience = std::chrono::seconds(3);
constexpr size_t kLongestTargetList = 16384;
constexpr const char* kAnswerProperty = "_BACKSEAT_SELECTION";
// These are about the selection, or change it.
constexpr std::array kNotContent{"TARGETS", "TIMESTAMP",        "MULTIPLE",       "SAVE_TARGETS",
                                 "DELETE",  "INSERT_SELECTION", "INSERT_PROPERTY"};

}  // namespace

absl::StatusOr<std::optional<SelectionData>> SelectionReader::Read(xcb_atom_t target,
                                                                   size_t max_bytes,
                                                                   const HaltCheck& must_halt) {
  // A new window each time, so that a late answer to an earlier request goes nowhere.
  const xcb_window_t window = CreateInputWindow(*x_, XCB_EVENT_MASK_PROPERTY_CHANGE);
  const absl::Cleanup destroy = [&] {
    xcb_destroy_window(x_->get(), window);
    xcb_flush(x_->get());
  };
  const xcb_atom_t property = x_->Atom(kAnswerProperty);
  ASSIGN_OR_RETURN(const bool offered, Convert(window, target, must_halt));
  if (!offered) return std::nullopt;
  ASSIGN_OR_RETURN(SelectionData data, Take(window, property, max_bytes));
  if (data.type == XCB_ATOM_NONE) return std::nullopt;
  if (data.type != x_->Atom("INCR")) return data;

  const Awaited is_part = [&](const xcb_generic_event_t& event) {
    const auto* change = As<xcb_property_notify_event_t>(event, XCB_PROPERTY_NOTIFY);
    return change != nullptr && change->window == window && change->atom == property &&
           change->state == XCB_PROPERTY_NEW_VALUE;
  };
  data = {};
  while (true) {
    RETURN_IF_ERROR(AwaitEvent(is_part, must_halt));
    ASSIGN_OR_RETURN(const SelectionData part,
                     Take(window, property, max_bytes - data.bytes.size()));
    if (part.type == XCB_ATOM_NONE) continue;
    if (data.bytes.empty()) data = {part.type, part.format, ""};
    if (part.bytes.empty()) return data;
    data.bytes += part.bytes;
  }
}

absl::StatusOr<std::vector<xcb_atom_t>> SelectionReader::ReadTargets(const HaltCheck& must_halt) {
  ASSIGN_OR_RETURN(const auto listed, Read(x_->Atom("TARGETS"), kLongestTargetList, must_halt));
  // An owner that lists nothing may still have text.
  std::vector<xcb_atom_t> targets{x_->Atom("UTF8_STRING"), XCB_ATOM_STRING};
  if (listed && listed->format == 32) {
    targets.resize(listed->bytes.size() / sizeof(xcb_atom_t));
    std::memcpy(targets.data(), listed->bytes.data(), targets.size() * sizeof(xcb_atom_t));
  }
  for (const char* name : kNotContent) std::erase(targets, x_->Atom(name));
  std::erase(targets, XCB_ATOM_NONE);
  return targets;
}

bool SelectionReader::MarksSecret(const std::vector<xcb_atom_t>& targets) const {
  return std::ranges::any_of(kSecretMarks, [&](const char* mark) {
    return std::ranges::count(targets, x_->Atom(mark)) > 0;
  });
}

absl::StatusOr<bool> SelectionReader::IsEmpty(xcb_atom_t target, const HaltCheck& must_halt) {
  const xcb_window_t window = CreateInputWindow(*x_, XCB_EVENT_MASK_NO_EVENT);
  // The property goes with it.
  const absl::Cleanup destroy = [&] {
    xcb_destroy_window(x_->get(), window);
    xcb_flush(x_->get());
  };
  ASSIGN_OR_RETURN(const bool offered, Convert(window, target, must_halt));
  if (!offered) return true;
  const auto reply = x_->Await(xcb_get_property_reply,
                               xcb_get_property(x_->get(), /*_delete=*/0, window,
                                                x_->Atom(kAnswerProperty), XCB_ATOM_ANY, 0, 0));
  return reply && reply->bytes_after == 0 && reply->type != x_->Atom("INCR");
}

absl::StatusOr<bool> SelectionReader::AreEmpty(const std::vector<xcb_atom_t>& targets,
                                               const HaltCheck& must_halt) {
  for (const xcb_atom_t target : targets) {
    if (MarksSecret({target})) continue;
    ASSIGN_OR_RETURN(const bool is_empty, IsEmpty(target, must_halt));
    if (!is_empty) return false;
  }
  return true;
}

absl::StatusOr<bool> SelectionReader::Convert(xcb_window_t window, xcb_atom_t target,
                                              const HaltCheck& must_halt) {
  xcb_convert_selection(x_->get(), window, selection_, target, x_->Atom(kAnswerProperty),
                        XCB_CURRENT_TIME);
  bool offered = false;
  const Awaited is_answer = [&](const xcb_generic_event_t& event) {
    const auto* answer = As<xcb_selection_notify_event_t>(event, XCB_SELECTION_NOTIFY);
    if (answer == nullptr || answer->requestor != window) return false;
    offered = answer->property != XCB_ATOM_NONE;
    return true;
  };
  RETURN_IF_ERROR(AwaitEvent(is_answer, must_halt));
  return offered;
}

absl::Status SelectionReader::AwaitEvent(const Awaited& is_it, const HaltCheck& must_halt) {
  const Instant deadline = SystemClock().Now() + kOwnerPatience;
  xcb_flush(x_->get());
  while (!must_halt()) {
    while (const Owned<xcb_generic_event_t> event{xcb_poll_for_event(x_->get())}) {
      if (is_it(*event)) return absl::OkStatus();
    }
    x_->ExitIfLost();
    if (SystemClock().Now() >= deadline) {
      return ClipboardUnanswered();
    }
    AwaitEvents(*x_, SystemClock().Now() + kHaltCheckInterval);
  }
  return absl::CancelledError("reading the clipboard was cancelled");
}

absl::StatusOr<SelectionData> SelectionReader::Take(xcb_window_t window, xcb_atom_t property,
                                                    size_t max_bytes) {
  const auto reply =
      x_->Await(xcb_get_property_reply,
                xcb_get_property(x_->get(), /*_delete=*/1, window, property, XCB_ATOM_ANY, 0,
                                 static_cast<uint32_t>((max_bytes / 4) + 1)));
  if (!reply) return SelectionData();
  const auto size = static_cast<size_t>(xcb_get_property_value_length(reply.get()));
  if (size > max_bytes) return ClipboardTooLarge();
  return SelectionData{
      reply->type, reply->format, {static_cast<char*>(xcb_get_property_value(reply.get())), size}};
}

}  // namespace backseat::x11
