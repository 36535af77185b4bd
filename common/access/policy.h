#pragma once

#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "common/access/rights.h"

namespace backseat {

// What each caller may do. docs/policy.md describes the file.
class Policy {
 public:
  // Without a file: local callers only.
  Policy();
  // An error starts with "FILE:LINE: ".
  static absl::StatusOr<Policy> Parse(absl::string_view text, const std::string& file);

  // Null if the policy does not name this caller.
  std::shared_ptr<const Rights> Named(const std::string& caller) const;
  // Its own table, or else that of "local", or else everything.
  std::shared_ptr<const Rights> ForLocal(const std::string& caller) const;

  const std::map<std::string, std::shared_ptr<const Rights>>& callers() const { return callers_; }

 private:
  std::map<std::string, std::shared_ptr<const Rights>> callers_;
  std::shared_ptr<const Rights> local_;
};

}  // namespace backseat
