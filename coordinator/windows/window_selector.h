#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/windows/window_filter.h"

namespace backseat {

std::vector<v1::Window> ListWindows(const WindowList& list, const v1::WindowSelector& filter,
                                    bool include_hidden);

// The one window that the selector means. An error names the candidates.
absl::StatusOr<v1::Window> SelectWindow(const WindowList& list, const v1::WindowSelector& selector);

// A display, as far as one caller may see it.
struct DisplayView {
  v1::Display display;
  AppFilter apps;
};

absl::StatusOr<DisplayView> SelectDisplay(const WindowList& list,
                                          const v1::DisplaySelector& selector);

// For messages: window 42 ("Mousepad", pid 7, "notes.txt").
std::string Describe(const v1::Window& window);

}  // namespace backseat
