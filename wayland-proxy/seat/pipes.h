#pragma once

#include <functional>
#include <list>
#include <memory>

#include "backseat/proxy/v1/proxy.pb.h"
#include "wayland-proxy/relay/relay.h"

namespace backseat::proxy {

using CopyPtr = std::shared_ptr<const v1::Copy>;

// Moves the content of clipboards through pipes, and waits for nobody.
class Pipes {
 public:
  // Null if the app gave too much, or took too long.
  using Fetched = std::function<void(CopyPtr)>;

  Pipes(Relay& relay, const Clock& clock) : relay_(relay), clock_(clock) {}

  // Asks an app's source for each of `types`.
  void Fetch(Object& source, const std::vector<std::string>& types, uint64_t stamp, Fetched done);
  // Writes nothing if the copy lacks that type.
  void Serve(const CopyPtr& copy, const std::string& type, const SharedFd& to);

  // Ends what is finished or late, and goes on with the rest.
  void Watch(Poller& poller);

 private:
  struct Reading {
    std::shared_ptr<v1::Copy> copy;
    // One for each format, until its end.
    std::vector<UniqueFd> pipes;
    size_t bytes = 0;
    Instant deadline;
    Fetched done;
  };
  struct Writing {
    CopyPtr copy;
    std::string_view rest;
    SharedFd pipe;
    Instant deadline;
  };

  static void ReadMore(Reading& reading, int format);

  Relay& relay_;
  const Clock& clock_;
  std::list<Reading> readings_;
  std::list<Writing> writings_;
};

}  // namespace backseat::proxy
