#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "common/x11/connection.h"
#include "input-service/commands/x11/selection_content.h"
#include "input-service/halt_check.h"

namespace backseat::x11 {

// Gets the clipboard from the client that owns it, by ICCCM's protocol. Used by one thread at a
// time. Its errors are those of Clipboard.
class SelectionReader {
 public:
  explicit SelectionReader(std::unique_ptr<Connection> x) : x_(std::move(x)) {}

  // Absent if there is no owner, or it does not offer this target.
  absl::StatusOr<std::optional<SelectionData>> Read(xcb_atom_t target, size_t max_bytes,
                                                    const HaltCheck& must_halt);
  // The formats that have content of their own.
  absl::StatusOr<std::vector<xcb_atom_t>> ReadTargets(const HaltCheck& must_halt);
  absl::StatusOr<SelectionContent> ReadAll(size_t max_bytes, const HaltCheck& must_halt);

 private:
  using Awaited = std::function<bool(const xcb_generic_event_t&)>;
  absl::Status AwaitEvent(const Awaited& is_it, const HaltCheck& must_halt);
  // Reads the property and deletes it, which asks for the next part.
  absl::StatusOr<SelectionData> Take(xcb_window_t window, xcb_atom_t property, size_t max_bytes);

  const std::unique_ptr<Connection> x_;
};

}  // namespace backseat::x11
