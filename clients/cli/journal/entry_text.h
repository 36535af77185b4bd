#pragma once

#include <string>

#include "backseat/v1/journal.pb.h"

// A journal's entries as text for people. Whatever an app or a caller chose is quoted.
namespace backseat::cli {

// Such as `click 30,40 count=2`, or `type_text (5 characters)`.
std::string DescribeAction(const v1::RecordedAction& recorded);

// The same with the element that it would meet. No text in it is cut short.
std::vector<std::string> DescribeSteps(const v1::Proposal& proposal);

// Such as `refused (lease_expired)`.
std::string DescribeOutcome(const v1::ActionStatement& statement);
std::string DescribeCheckpoint(const v1::CheckpointStatement& checkpoint);

// Whole lines of `backseat log`.
std::string LogHeading();
std::string LogLine(const v1::JournalEntry& entry);

}  // namespace backseat::cli
