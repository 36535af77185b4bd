#include "tests/conformance/test_window.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "tests/conformance/seams.h"

namespace backseat::conformance {

TestWindow::TestWindow(const Box& bounds, uint32_t color) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) throw std::runtime_error("no socket");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  socket_ = UniqueFd(ends[0]);
  const char* program = TheSeams().window_program.c_str();
  pid_ = fork();
  if (pid_ == 0) {
    dup2(ends[1], STDIN_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    execl(program, program, nullptr);
    _exit(127);
  }
  close(ends[1]);

  absl::Cleanup quit = [this] { Quit(); };
  Command("open", bounds, color);
  const bool listed = Eventually([&] {
    const std::optional<ipc::v1::WindowFacts> facts = ListedFacts(id_);
    if (!facts) return false;
    *target_.mutable_window() = facts->window();
    return facts->on_screen() && DesktopRect::From(facts->window().bounds()) == ToRect(bounds);
  });
  if (!listed) throw std::runtime_error("not listed in its place: " + target_.ShortDebugString());
  std::move(quit).Cancel();
}

void TestWindow::Quit() {
  if (pid_ <= 0) return;
  kill(pid_, SIGKILL);
  waitpid(std::exchange(pid_, 0), nullptr, 0);
  // X gives the next app the same window id, so this one must be gone before that opens.
  Eventually([&] { return !ListedFacts(id_); });
}

const std::vector<std::string>& TestWindow::Events(size_t count) {
  while (events_.size() < count && ReadLine()) {
  }
  return events_;
}

void TestWindow::Command(const char* verb, const Box& box, uint32_t color) {
  const std::string line =
      absl::StrCat(verb, " ", box.x, " ", box.y, " ", box.width, " ", box.height, " ", color, "\n");
  const int before = answers_;
  bool alive = write(socket_.get(), line.data(), line.size()) > 0;
  while (alive && answers_ == before) alive = ReadLine();
  if (!alive) throw std::runtime_error("the window's app did not answer: " + line);
}

bool TestWindow::ReadLine() {
  const auto limit = static_cast<int>(kWaitLimit / std::chrono::milliseconds(1));
  std::string line;
  for (char next = 0; next != '\n'; line += next) {
    pollfd readable{socket_.get(), POLLIN, 0};
    if (poll(&readable, 1, limit) != 1 || read(socket_.get(), &next, 1) != 1) return false;
  }
  line.pop_back();
  const std::string rest = line.substr(line.find(' ') + 1);
  if (line.starts_with("event ")) {
    events_.push_back(rest);
  } else {
    id_ = std::stoull(rest);
    ++answers_;
  }
  return true;
}

}  // namespace backseat::conformance
