#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "backseat/ipc/v1/target.pb.h"
#include "common/model/geometry.h"
#include "common/os/unique_fd.h"
#include "tests/conformance/canvas.h"

namespace backseat::conformance {

// A Canvas in a process of its own. Whatever fails here throws, and so fails the test.
class TestWindow {
 public:
  // Returns once the capture seam lists it on screen, at `bounds`.
  TestWindow(const Box& bounds, uint32_t color);
  TestWindow(const TestWindow&) = delete;
  TestWindow& operator=(const TestWindow&) = delete;
  ~TestWindow() { Quit(); }

  uint64_t id() const { return id_; }
  pid_t pid() const { return pid_; }
  // As it was first listed.
  const ipc::v1::Target& target() const { return target_; }

  // Where the seams have a box of the desktop. Without places, they count from the window's corner.
  DesktopRect At(const Box& box) const;
  DesktopPoint At(int x, int y) const { return {At({x, y, 0, 0}).x, At({x, y, 0, 0}).y}; }

  // The window system may carry these out a little later.
  void Paint(const Box& area, uint32_t color) { Command("paint", area, color); }
  void Place(const Box& bounds) { Command("place", bounds_ = bounds); }
  void OpenPopup(const Box& bounds, uint32_t color) { Command("popup", bounds, color); }
  void Hide() { Command("hide", {}); }
  void Quit();

  // All that it has recorded, once there are `count` events or the wait is over.
  const std::vector<std::string>& Events(size_t count);

 private:
  void Command(const char* verb, const Box& box, uint32_t color = 0);
  // False if no line came in time.
  bool ReadLine();

  Box bounds_;
  pid_t pid_ = 0;
  UniqueFd socket_;
  uint64_t id_ = 0;
  int answers_ = 0;
  std::vector<std::string> events_;
  ipc::v1::Target target_;
};

}  // namespace backseat::conformance
