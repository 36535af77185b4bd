#pragma once

#include <optional>
#include <vector>

#include "backseat/ipc/v1/capture.pb.h"
#include "common/model/app_filter.h"

namespace backseat {

struct JudgedWindow {
  // With its hidden reason.
  v1::Window window;
  // The first failed check that selecting by id does not waive.
  v1::HiddenReason barred = v1::HIDDEN_REASON_UNSPECIFIED;
  uint32_t display_id = 0;

  bool usable() const { return window.hidden_reason() == v1::HIDDEN_REASON_UNSPECIFIED; }
  bool reachable() const { return barred == v1::HIDDEN_REASON_UNSPECIFIED; }
};

// The desktop at one moment.
struct WindowList {
  std::string platform;
  bool screen_locked = false;
  // The main one first.
  std::vector<v1::Display> displays;
  // Front to back, each id once.
  std::vector<JudgedWindow> windows;
  // Whose windows these are.
  AppFilter apps;
  // The others, each with its identity only.
  std::vector<v1::Window> denied;

  // The window with this id, pid and process generation, or null.
  const JudgedWindow* Find(const v1::Window& identity) const;
};

// The one filter that every caller shares.
WindowList FilterWindows(const ipc::v1::DesktopFacts& desktop, const AppFilter& apps = {});

bool SameProcess(const v1::Window& a, const v1::Window& b);
bool SameIdentity(const v1::Window& a, const v1::Window& b);

}  // namespace backseat
