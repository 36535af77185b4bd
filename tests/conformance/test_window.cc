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

TestWindow::TestWindow(const Box& bounds, uint32_t color) : bounds_(bounds) {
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
    // A window behind a proxy does not know its id.
    const ipc::v1::DesktopFacts desktop = TheSeams().capture.ReadFacts().value();
    for (const ipc::v1::WindowFacts& each : desktop.windows()) {
      if (id_ == 0 && each.window().pid() == pid_) id_ = each.window().id();
    }
    const std::optional<ipc::v1::WindowFacts> facts = ListedFacts(id_);
    if (!facts) return false;
    *target_.mutable_window() = facts->window();
    return facts->on_screen() && DesktopRect::From(facts->window().bounds()) == At(bounds);
  });
  if (!listed) throw std::runtime_error("not listed in its place: " + target_.ShortDebugString());
  std::move(quit).Cancel();
}

DesktopRect TestWindow::At(const Box& box) const {
  const Box corner = Has(v1::CAPABILITY_WINDOW_PLACES) ? Box{} : bounds_;
  return {1.0 * (box.x - corner.x), 1.0 * (box.y - corner.y), 1.0 * box.width, 1.0 * box.height};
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
    id_ = std::max<uint64_t>(id_, std::stoull(rest));
    ++answers_;
  }
  return true;
}

}  // namespace backseat::conformance
