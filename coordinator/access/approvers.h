#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <string>

#include "coordinator/access/caller.h"

namespace backseat {

// Tells a person from a program that has their name or their token. Only the passphrases that the
// policy had at the start count, so that an agent in a terminal cannot add one. Thread-safe.
class Approvers {
 public:
  // As Policy::Approvers gives them.
  Approvers(std::map<std::string, std::string> hashes, const Clock& clock)
      : hashes_(std::move(hashes)), clock_(clock) {}

  bool any() const { return !hashes_.empty(); }

  // OK if the caller is an approver, and this is its passphrase.
  absl::Status Check(const Caller& caller, const std::string& passphrase);

 private:
  const std::map<std::string, std::string> hashes_;
  const Clock& clock_;
  // Held during a check, so that guesses do not run side by side.
  std::mutex mutex_;
  // When each one's last wrong guesses came.
  std::map<std::string, std::deque<Instant>> wrong_;
};

}  // namespace backseat
