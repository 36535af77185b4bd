// What the page shows, as JSON. page/types.d.ts has the same shapes.

#pragma once

#include "backseat/v1/desktop.pb.h"
#include "clients/cli/journal/chain_check.h"
#include "nlohmann/json.hpp"

namespace backseat::console {

using Json = nlohmann::json;

// In protobuf's mapping.
Json JsonOf(const google::protobuf::Message& message);
// On one line.
std::string TextOf(const Json& json);

Json ActingView(const v1::ActionEvent& action);
Json EntryView(const v1::JournalEntry& entry, const cli::Verdict& verdict);
// An error unless they are those that were signed.
absl::StatusOr<Json> PicturesView(const v1::JournalEntry& entry, const KeyRing& keys);
absl::StatusOr<Json> ProposalView(const v1::Proposal& proposal, const KeyRing& keys);

}  // namespace backseat::console
