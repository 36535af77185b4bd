#pragma once

#include <cstdint>
#include <utility>

#include "input-service/elements/element_facts.h"

// AT-SPI's roles and states in the API's words.
namespace backseat::atspi {

struct Role {
  const char* native;
  // The ARIA name, where there is one.
  const char* aria;
};

Role RoleOf(int64_t number);

// The bits of AtspiStateType.
enum class NativeState : uint8_t {
  kBusy = 3,
  kChecked = 4,
  kCollapsed = 5,
  kDefunct = 6,
  kEditable = 7,
  kEnabled = 8,
  kExpandable = 9,
  kExpanded = 10,
  kFocusable = 11,
  kFocused = 12,
  kModal = 16,
  kMultiLine = 17,
  kPressed = 20,
  kSelectable = 22,
  kSelected = 23,
  kSensitive = 24,
  kShowing = 25,
  kVisible = 30,
  kManagesDescendants = 31,
  kIndeterminate = 32,
  kRequired = 33,
  kInvalidEntry = 36,
  kReadOnly = 43,
};

struct NativeStates {
  uint64_t bits = 0;
  bool Has(NativeState state) const { return ((bits >> static_cast<unsigned>(state)) & 1U) != 0; }
};

// All but "hidden" and "offscreen", which depend on the toolkit. `facts` has its roles.
Flags<State> StatesOf(NativeStates native, const Facts& facts);

}  // namespace backseat::atspi
