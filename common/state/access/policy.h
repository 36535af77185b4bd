#pragma once

#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "common/model/rights.h"

namespace backseat {

// What each caller may do. docs/reference/policy.md describes the file.
class Policy {
 public:
  // Without a file: local callers only.
  explicit Policy(const std::vector<Launchable>& apps = {},
                  const std::vector<ApprovalRule>& approvals = {});
  // An error starts with "FILE:LINE: ".
  static absl::StatusOr<Policy> Parse(absl::string_view text, const std::string& file);

  using Callers = std::map<std::string, std::shared_ptr<const Rights>>;

  // By its own table. Without one a remote caller gets null, and another the table of "local", or
  // else every scope.
  std::shared_ptr<const Rights> For(const std::string& caller, Origin origin) const;
  // Null if the policy does not name this caller.
  std::shared_ptr<const Rights> Named(const std::string& caller) const {
    return For(caller, Origin::kRemote);
  }
  std::shared_ptr<const Rights> ForLocal(const std::string& caller) const {
    return For(caller, Origin::kLocal);
  }

  // The hashes of their passphrases, by their names.
  std::map<std::string, std::string> Approvers() const;
  // Those with a table.
  const Callers& callers(Origin origin = Origin::kLocal) const { return tables_.at(origin); }

 private:
  std::map<Origin, Callers> tables_;
  std::map<Origin, std::shared_ptr<const Rights>> without_table_;
};

}  // namespace backseat
