// The suite's app. It reads one command a line, "VERB X Y WIDTH HEIGHT COLOR", of which the first
// is "open", and answers each with "done WINDOW_ID". It prints each event that it gets as "event
// ...".

#include <cstdlib>
#include <iostream>
#include <mutex>

#include "common/os/main_loop.h"
#include "tests/conformance/canvas.h"

namespace backseat::conformance {
namespace {

void Say(const std::string& line) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::cout << line << '\n' << std::flush;
}

int Obey() {
  std::unique_ptr<Canvas> canvas;
  std::string verb;
  Box box;
  uint32_t color = 0;
  // Reading must not flush what another thread writes.
  std::cin.tie(nullptr);
  while (std::cin >> verb >> box.x >> box.y >> box.width >> box.height >> color) {
    if (!canvas) {
      canvas = OpenCanvas(box, color, [](const std::string& event) { Say("event " + event); });
    } else if (verb == "paint") {
      canvas->Paint(box, color);
    } else if (verb == "place") {
      canvas->Place(box);
    } else if (verb == "popup") {
      canvas->OpenPopup(box, color);
    } else if (verb == "hide") {
      canvas->Hide();
    }
    Say("done " + std::to_string(canvas->id()));
  }
  // The canvas's own thread ends with the process.
  std::_Exit(0);
}

}  // namespace
}  // namespace backseat::conformance

int main() { return backseat::RunBesideMainLoop(backseat::conformance::Obey); }
