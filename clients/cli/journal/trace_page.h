#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "clients/cli/journal/chain_check.h"

namespace backseat::cli {

// One HTML page that needs no other file and holds no script. It comes in pieces, so that its
// images are never all in memory.
class TracePage {
 public:
  explicit TracePage(KeyRing keys) : check_(std::move(keys)) {}

  // Each gives the next piece. `loss` says why entries are missing, if any are.
  std::string Add(const v1::JournalEntry& entry);
  std::string Finish(const absl::Status& loss);
  // In place of actions that were purged. The header tells of it.
  void AddCheckpoint(const v1::Receipt& checkpoint);

  // One line, without its break, on how many actions there are and whether they verify.
  std::string Summary() const;
  bool empty() const { return actions_ == 0; }
  bool verifies() const { return failed_receipts_ == 0 && !links_.contains(Link::kBroken); }

 private:
  std::string Opening() const;
  std::string Figure(absl::string_view name, const v1::Observation& seen, absl::string_view marks);
  std::string Figures(const v1::JournalEntry& entry);
  std::string Header(const absl::Status& loss) const;

  ChainCheck check_;
  // For the header; empty without one.
  std::string checkpoint_;
  uint64_t actions_ = 0;
  uint64_t failed_receipts_ = 0;
  std::map<Link, uint64_t> links_;
  std::map<v1::Outcome, uint64_t> outcomes_;
  // The digests of the images that the page already holds.
  std::set<std::string> images_;
  // The latest that an action returned. A refusal stores none, but mostly names this one.
  v1::Observation returned_;
  v1::ActionStatement first_;
  google::protobuf::Timestamp end_;
  std::string overview_;
};

}  // namespace backseat::cli
