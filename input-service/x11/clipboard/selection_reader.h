#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "common/x11/connection.h"
#include "input-service/step.h"
#include "input-service/x11/clipboard/selection_content.h"

namespace backseat::x11 {

// Gets a selection from the client that owns it, by ICCCM's protocol. Used by one thread at a
// time. Its errors are those of Clipboard.
class SelectionReader {
 public:
  SelectionReader(std::unique_ptr<Connection> x, const char* selection)
      : x_(std::move(x)), selection_(x_->Atom(selection)) {}

  // Absent if there is no owner, or it does not offer this target.
  absl::StatusOr<std::optional<SelectionData>> Read(xcb_atom_t target, size_t max_bytes,
                                                    const HaltCheck& must_halt);
  // The formats that have content of their own.
  absl::StatusOr<std::vector<xcb_atom_t>> ReadTargets(const HaltCheck& must_halt);
  bool MarksSecret(const std::vector<xcb_atom_t>& targets) const;
  // Learns the length alone: the content gets no further than the X server.
  absl::StatusOr<bool> IsEmpty(xcb_atom_t target, const HaltCheck& must_halt);
  // The same for all of them but the marks of a secret.
  absl::StatusOr<bool> AreEmpty(const std::vector<xcb_atom_t>& targets, const HaltCheck& must_halt);

 private:
  using Awaited = std::function<bool(const xcb_generic_event_t&)>;
  // Whether the owner has put the target into the window's property.
  absl::StatusOr<bool> Convert(xcb_window_t window, xcb_atom_t target, const HaltCheck& must_halt);
  absl::Status AwaitEvent(const Awaited& is_it, const HaltCheck& must_halt);
  // Reads the property and deletes it, which asks for the next part.
  absl::StatusOr<SelectionData> Take(xcb_window_t window, xcb_atom_t property, size_t max_bytes);

  const std::unique_ptr<Connection> x_;
  const xcb_atom_t selection_;
};

}  // namespace backseat::x11
