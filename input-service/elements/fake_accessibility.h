#pragma once

#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/fake_clock.h"
#include "input-service/elements/accessibility.h"

namespace backseat {

// For tests: an app with one window of 800 by 600, whose root is "window".
struct FakeApp {
  FakeApp() {
    elements["window"] = {
        .handle = "window", .role = "window", .bounds = DesktopRect{0, 0, 800, 600}};
  }

  Facts& Add(const Handle& parent, std::string role, std::string name = "") {
    const Handle handle = absl::StrCat("h", ++added);
    elements.at(parent).children.push_back(handle);
    return elements[handle] = {.handle = handle,
                               .role = std::move(role),
                               .name = std::move(name),
                               .bounds = DesktopRect{10, 10, 100, 20}};
  }

  std::map<Handle, Facts> elements;
  std::vector<DesktopRect> surfaces = {{0, 0, 800, 600}};
  TreeQuirks quirks;
  // In every text.
  TextRange selection;
  // Each change that reached the app.
  std::vector<std::pair<Handle, Change>> changes;
  absl::Status open_status;
  absl::Status change_status;
  // It takes changes of text, but may not carry them out.
  bool obeys = true;
  // How many more batches it describes before it hangs.
  int patience = 1'000'000;
  // Each batch takes 100 ms.
  FakeClock clock;
  int added = 0;
};

class FakeWindow final : public AccessibleWindow {
 public:
  explicit FakeWindow(FakeApp& app) : app_(app) {}

  std::vector<Handle> Roots() const override { return {"window"}; }
  std::vector<DesktopRect> Surfaces() const override { return app_.surfaces; }
  TreeQuirks quirks() const override { return app_.quirks; }

  absl::StatusOr<std::vector<std::optional<Facts>>> Describe(std::span<const Handle> handles,
                                                             Detail /*detail*/,
                                                             Instant /*deadline*/) override {
    if (app_.patience-- <= 0) return absl::DeadlineExceededError("hung");
    app_.clock.Advance(std::chrono::milliseconds(100));
    std::vector<std::optional<Facts>> answers;
    for (const Handle& handle : handles) {
      answers.emplace_back();
      if (app_.elements.contains(handle)) answers.back() = app_.elements.at(handle);
    }
    return answers;
  }

  absl::StatusOr<std::vector<Handle>> Ancestors(const Handle& handle,
                                                Instant /*deadline*/) override {
    std::vector<Handle> line;
    for (auto parent = ParentOf(handle); parent; parent = ParentOf(*parent)) {
      line.push_back(*parent);
    }
    return line;
  }

  absl::StatusOr<std::optional<std::vector<Handle>>> AskForFocus(Instant /*deadline*/) override {
    return std::nullopt;
  }

  absl::StatusOr<TextState> ReadText(const Handle& handle, Instant /*deadline*/) override {
    return TextState{app_.elements.at(handle).text, app_.selection};
  }

  absl::Status Apply(const Handle& handle, const Change& change, Instant /*deadline*/) override {
    app_.changes.emplace_back(handle, change);
    if (const auto* set = std::get_if<change::SetText>(&change); set != nullptr && app_.obeys) {
      app_.elements.at(handle).text = set->text;
    }
    return app_.change_status;
  }

 private:
  std::optional<Handle> ParentOf(const Handle& child) const {
    for (const auto& [handle, facts] : app_.elements) {
      if (std::ranges::count(facts.children, child) > 0) return handle;
    }
    return std::nullopt;
  }

  FakeApp& app_;
};

class FakeAccessibility final : public Accessibility {
 public:
  explicit FakeAccessibility(FakeApp& app) : app_(app) {}

  absl::StatusOr<std::unique_ptr<AccessibleWindow>> Open(const v1::Window& /*window*/,
                                                         Instant /*deadline*/) override {
    if (!app_.open_status.ok()) return app_.open_status;
    return std::make_unique<FakeWindow>(app_);
  }
  uint64_t TreeVersion(int /*pid*/) override { return app_.changes.size(); }
  bool AwaitVersionAfter(int pid, uint64_t version, Instant deadline,
                         const Cancellation& cancellation) override {
    if (TreeVersion(pid) > version) return true;
    if (!cancellation.cancelled()) app_.clock.Advance(deadline - app_.clock.Now());
    return false;
  }

 private:
  FakeApp& app_;
};

}  // namespace backseat
