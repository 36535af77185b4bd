#pragma once

#include <cstdint>

#include "absl/strings/string_view.h"

namespace backseat {

// What an element shows of a value that it was given, best first.
enum class Uptake : uint8_t {
  kExact,
  // The app has it in a form of its own.
  kAccepted,
  // What may be such a form, or a state on the way.
  kOther,
  // What it had before, nothing, or only the value's beginning.
  kMissing,
};

Uptake JudgeText(absl::string_view before, absl::string_view wanted, absl::string_view now);
Uptake JudgeNumber(double before, double wanted, double now);

}  // namespace backseat
