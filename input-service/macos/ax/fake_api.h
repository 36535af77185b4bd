#pragma once

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "input-service/macos/ax/ax_api.h"

namespace backseat::ax {

using Handles = std::vector<Handle>;

// One app, whose element is "app", with the window "window".
class FakeApi final : public Api {
 public:
  static constexpr uint32_t kWindowId = 77;

  struct Element {
    std::map<std::string, Value> attributes;
    std::vector<std::string> actions;
    std::set<std::string> settable;
    uint32_t window = kWindowId;
  };

  FakeApi() {
    Add("app", "window", "AXWindow");
    elements["app"].attributes["AXWindows"] = Handles{"window"};
    elements["app"].attributes["AXFocusedWindow"] = Handles{"window"};
  }

  Element& Add(const Handle& parent, const Handle& handle, const std::string& role,
               const std::string& title = "") {
    std::get<Handles>(
        elements[parent].attributes.try_emplace("AXChildren", Handles()).first->second)
        .push_back(handle);
    Element& added = elements[handle];
    added.attributes = {{"AXRole", role},
                        {"AXTitle", title},
                        {"AXParent", Handles{parent}},
                        {"AXPosition", DesktopPoint{110, 120}},
                        {"AXSize", DesktopPoint{40, 20}}};
    return added;
  }

  Handle App(int32_t /*pid*/) override { return "app"; }

  absl::StatusOr<Attributes> Read(const Handle& element, std::span<const char* const> names,
                                  Instant /*deadline*/) override {
    if (read_error != 0) return StatusOf(read_error);
    if (!elements.contains(element)) return StatusOf(kInvalidElement);
    Attributes read;
    for (const auto& [name, value] : elements[element].attributes) {
      if (std::ranges::count(names, name) > 0) read.Set(name, value);
    }
    return read;
  }

  absl::StatusOr<std::vector<std::string>> Actions(const Handle& element,
                                                   Instant /*deadline*/) override {
    return elements.at(element).actions;
  }

  absl::StatusOr<bool> IsSettable(const Handle& element, const char* name,
                                  Instant /*deadline*/) override {
    return elements.at(element).settable.contains(name);
  }

  absl::Status Write(const Handle& element, const char* name, const Value& value,
                     Instant /*deadline*/) override {
    elements.at(element).attributes[name] = value;
    return Changed(element, name);
  }

  absl::Status Perform(const Handle& element, const std::string& action,
                       Instant /*deadline*/) override {
    return Changed(element, action);
  }

  absl::StatusOr<uint32_t> WindowOf(const Handle& element, Instant /*deadline*/) override {
    return elements.at(element).window;
  }

  absl::StatusOr<Handle> ElementAt(int32_t /*pid*/, DesktopPoint /*point*/,
                                   Instant /*deadline*/) override {
    if (under_every_point.empty()) return StatusOf(kUnsupported);
    return under_every_point;
  }

  void Watch(const v1::Window& /*window*/, std::function<void()> changed) override {
    announce = std::move(changed);
  }

  static constexpr int32_t kUnsupported = -25205;

  std::map<Handle, Element> elements;
  Handle under_every_point;
  int32_t read_error = 0;
  int32_t change_error = 0;
  // "HANDLE NAME" for each write and action.
  std::vector<std::string> changes;
  std::function<void()> after_change = [] {};
  std::function<void()> announce;

 private:
  absl::Status Changed(const Handle& element, const std::string& name) {
    changes.push_back(absl::StrCat(element, " ", name));
    after_change();
    return StatusOf(change_error);
  }
};

}  // namespace backseat::ax
