#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "backseat/v1/window.pb.h"
#include "common/base/clock.h"
#include "input-service/elements/element_facts.h"

// The macOS Accessibility API as plain values, so that all that uses it is built and tested on
// every platform.
namespace backseat::ax {

// In UTF-16 units.
struct Range {
  size_t location = 0;
  size_t length = 0;
  bool operator==(const Range&) const = default;
};

// One element is a list of one. A size is a point of width and height.
using Value = std::variant<bool, double, std::string, DesktopPoint, Range, std::vector<Handle>>;

// The attributes that an element has, of those asked for.
class Attributes {
 public:
  void Set(std::string name, Value value) { values_[std::move(name)] = std::move(value); }

  // Null if it is missing or of another type.
  template <typename T>
  const T* Find(const std::string& name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? nullptr : std::get_if<T>(&found->second);
  }
  template <typename T>
  T Get(const std::string& name, const T& otherwise = {}) const {
    const T* value = Find<T>(name);
    return value == nullptr ? otherwise : *value;
  }
  // Apps give these as booleans or as numbers.
  bool Flag(const std::string& name, bool otherwise = false) const {
    return Get<bool>(name, Get<double>(name, otherwise ? 1 : 0) != 0);
  }

 private:
  std::map<std::string, Value> values_;
};

// AXError.
inline constexpr int32_t kInvalidElement = -25202;
inline constexpr int32_t kCannotComplete = -25204;
inline constexpr int32_t kApiDisabled = -25211;

// An AXError as one of the failures of accessibility.h, or else Aborted for an element that is
// gone.
absl::Status StatusOf(int32_t error);

// Thread-safe. Failures are StatusOf's. A handle from an earlier run names no element.
class Api {
 public:
  virtual ~Api() = default;

  virtual Handle App(int32_t pid) = 0;
  // In one exchange with the app.
  virtual absl::StatusOr<Attributes> Read(const Handle& element, std::span<const char* const> names,
                                          Instant deadline) = 0;
  virtual absl::StatusOr<std::vector<std::string>> Actions(const Handle& element,
                                                           Instant deadline) = 0;
  virtual absl::StatusOr<bool> IsSettable(const Handle& element, const char* name,
                                          Instant deadline) = 0;
  virtual absl::Status Write(const Handle& element, const char* name, const Value& value,
                             Instant deadline) = 0;
  virtual absl::Status Perform(const Handle& element, const std::string& action,
                               Instant deadline) = 0;
  // The CGWindowID of the window that holds the element.
  virtual absl::StatusOr<uint32_t> WindowOf(const Handle& element, Instant deadline) = 0;
  // Of this app alone, whatever covers it.
  virtual absl::StatusOr<Handle> ElementAt(int32_t pid, DesktopPoint point, Instant deadline) = 0;
  // Has `changed` called, on any thread, whenever the window's app announces a change. Does nothing
  // for a process that is already watched.
  virtual void Watch(const v1::Window& window, std::function<void()> changed) = 0;
};

// The real one. Only a Mac defines it.
Api& SystemApi();

}  // namespace backseat::ax
