#pragma once

#include <xcb/xcb.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>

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

}  // namespace backseat::x11
