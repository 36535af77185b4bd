#include "wayland-proxy/seat/pipes.h"

#include <fcntl.h>

#include <array>

namespace backseat::proxy {
namespace {

constexpr size_t kLargestCopy = size_t{64} << 20U;
constexpr size_t kMostReadings = 8;
constexpr size_t kMostWritings = 128;
constexpr Duration kPatienceForSource = std::chrono::seconds(5);
constexpr Duration kPatienceForReader = std::chrono::minutes(1);

}  // namespace

void Pipes::Fetch(Object& source, const std::vector<std::string>& types, uint64_t stamp,
                  Fetched done) {
  if (readings_.size() >= kMostReadings) {
    done(nullptr);
    return;
  }
  Reading reading{.copy = std::make_shared<v1::Copy>(),
                  .deadline = clock_.Now() + kPatienceForSource,
                  .done = std::move(done)};
  reading.copy->set_stamp(stamp);
  for (const std::string& type : types) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      reading.done(nullptr);
      return;
    }
    reading.pipes.emplace_back(ends[0]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    reading.copy->add_formats()->set_type(type);
    relay_.Tell(source, "send", {type, wayland::Share(UniqueFd(ends[1]))});
  }
  readings_.push_back(std::move(reading));
}

void Pipes::Serve(const CopyPtr& copy, const std::string& type, const SharedFd& to) {
  if (!copy || writings_.size() >= kMostWritings) return;
  const auto format = std::ranges::find(copy->formats(), type, &v1::Format::type);
  if (format == copy->formats().end() || fcntl(to->get(), F_SETFL, O_NONBLOCK) != 0) return;
  writings_.push_back({copy, format->data(), to, clock_.Now() + kPatienceForReader});
}

void Pipes::ReadMore(Reading& reading, int format) {
  std::array<char, 65536> bytes;
  const ssize_t count = read(reading.pipes[format].get(), bytes.data(), bytes.size());
  if (count > 0) {
    reading.copy->mutable_formats(format)->mutable_data()->append(bytes.data(), count);
    reading.bytes += count;
  } else if (count == 0 || errno != EAGAIN) {
    reading.pipes[format] = UniqueFd();
  }
}

void Pipes::Watch(Poller& poller) {
  const Instant now = clock_.Now();
  for (auto it = readings_.begin(); it != readings_.end();) {
    const bool failed = it->bytes > kLargestCopy || now >= it->deadline;
    if (!failed && std::ranges::any_of(it->pipes, &UniqueFd::valid)) {
      ++it;
      continue;
    }
    it->done(failed ? nullptr : it->copy);
    it = readings_.erase(it);
  }
  for (Reading& reading : readings_) {
    poller.WakeAt(reading.deadline);
    for (int i = 0; std::cmp_less(i, reading.pipes.size()); ++i) {
      poller.Add(reading.pipes[i].get(), POLLIN, [&reading, i] { ReadMore(reading, i); });
    }
  }
  writings_.remove_if([&](const Writing& one) { return one.rest.empty() || now >= one.deadline; });
  for (Writing& writing : writings_) {
    poller.WakeAt(writing.deadline);
    poller.Add(writing.pipe->get(), POLLOUT, [&writing] {
      const ssize_t count = write(writing.pipe->get(), writing.rest.data(), writing.rest.size());
      if (count >= 0 || errno != EAGAIN) {
        writing.rest.remove_prefix(count < 0 ? writing.rest.size() : count);
      }
    });
  }
}

}  // namespace backseat::proxy
