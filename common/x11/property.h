#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "absl/strings/string_view.h"
#include "common/x11/connection.h"

namespace backseat::x11 {

// A window's property. Constructing it sends the request and the first use waits for the reply,
// so several share one round trip. One that is missing, or of another format, reads as empty.
class Property {
 public:
  Property(const Connection& x, xcb_window_t window, xcb_atom_t name, uint32_t max_bytes = 4096);
  Property(const Connection& x, xcb_window_t window, const std::string& name)
      : Property(x, window, x.Atom(name)) {}
  Property(Property&& other) noexcept;
  Property& operator=(Property&&) = delete;
  ~Property();

  bool exists() const { return type() != XCB_ATOM_NONE; }
  xcb_atom_t type() const;

  // Of format 8.
  absl::string_view bytes() const;
  // The bytes as valid UTF-8. The types STRING and COMPOUND_TEXT hold Latin-1.
  std::string Text() const;

  // Of format 32: cardinals, atoms or windows.
  std::span<const uint32_t> values() const;
  uint32_t ValueOr(uint32_t fallback) const { return values().empty() ? fallback : values()[0]; }
  bool Contains(uint32_t value) const;

 private:
  const xcb_get_property_reply_t* Reply() const;

  const Connection& x_;
  mutable std::optional<xcb_get_property_cookie_t> pending_;
  mutable Owned<xcb_get_property_reply_t> reply_;
};

}  // namespace backseat::x11
