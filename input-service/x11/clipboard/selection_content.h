#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "common/x11/connection.h"

namespace backseat::x11 {

// A selection's content in one format, as a property holds it.
struct SelectionData {
  xcb_atom_t type = XCB_ATOM_NONE;
  // The bits in each item: 8, 16 or 32.
  uint8_t format = 8;
  std::string bytes;
};

// By target.
using SelectionContent = std::map<xcb_atom_t, std::shared_ptr<const SelectionData>>;

// Best first. All but the last hold UTF-8; STRING holds Latin-1.
inline constexpr std::array kTextTargets{"UTF8_STRING", "text/plain;charset=utf-8", "text/plain",
                                         "STRING"};

SelectionContent ContentOf(const Connection& x, const std::string& text);
// Valid UTF-8, of a text target's data.
std::string TextOf(const SelectionData& data);

}  // namespace backseat::x11
