#include "clients/cli/journal/entry_text.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "clients/cli/describe.h"
#include "clients/cli/values.h"
#include "common/base/utf8.h"
#include "common/model/action_traits.h"
#include "common/state/journal/journal_reader.h"
#include "google/protobuf/text_format.h"

namespace backseat::cli {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

constexpr absl::string_view kRow = "%-6s %-20s %-12s %-28s %-36s %s\n";
// A longer batch is cut short in the log.
constexpr int kListedActions = 4;
constexpr size_t kWhole = std::numeric_limits<uint32_t>::max();

std::string Place(const v1::Point& point) { return absl::StrFormat("%g,%g", point.x(), point.y()); }

std::string MessageText(const Message& message) {
  if (const auto* point = dynamic_cast<const v1::Point*>(&message)) return Place(*point);
  if (const auto* window = dynamic_cast<const v1::Window*>(&message)) {
    return absl::StrCat(window->id());
  }
  const auto* duration = dynamic_cast<const google::protobuf::Duration*>(&message);
  if (duration == nullptr) return "";
  return absl::StrCat(std::chrono::duration<double>(FromProto(*duration)).count(), "s");
}

// By reflection, so that a new kind of action needs no words here.
std::string FieldText(const Message& message, const FieldDescriptor* field, size_t longest) {
  const google::protobuf::Reflection& of = *message.GetReflection();
  if (field->is_repeated()) {
    if (field->cpp_type() != FieldDescriptor::CPPTYPE_STRING) return "";
    std::vector<std::string> texts(of.FieldSize(message, field));
    for (int i = 0; std::string& text : texts)
      text = Quote(of.GetRepeatedString(message, field, i++), longest);
    return absl::StrJoin(texts, ",");
  }
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return MessageText(of.GetMessage(message, field));
    case FieldDescriptor::CPPTYPE_STRING:
      return Quote(of.GetString(message, field), longest);
    case FieldDescriptor::CPPTYPE_ENUM:
      return EnumWord(*field->enum_type(), of.GetEnumValue(message, field));
    default:
      std::string number;
      google::protobuf::TextFormat::PrintFieldValueToString(message, field, -1, &number);
      return number;
  }
}

std::vector<const FieldDescriptor*> FieldsOf(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  return fields;
}

std::string TargetText(const v1::Observation& seen) {
  if (seen.has_display()) return absl::StrCat("display ", seen.display().id());
  if (!seen.has_window()) return "-";
  return absl::StrCat(seen.window().id(), " ", Quote(seen.window().title(), 24));
}

std::string ActionText(const v1::Action& action, uint32_t path_length, size_t longest) {
  std::string text = KindName(action);
  if (const auto& path = action.drag().path(); !path.empty()) {
    absl::StrAppend(&text, " ", Place(path[0]), " to ", Place(path[path.size() - 1]));
    if (path.size() > 2) absl::StrAppend(&text, " (", path_length, " points)");
  }
  for (const FieldDescriptor* kind : FieldsOf(action)) {
    const Message& details = v1::Action::GetReflection()->GetMessage(action, kind);
    for (const FieldDescriptor* field : FieldsOf(details)) {
      const std::string value = FieldText(details, field, longest);
      if (value.empty()) continue;
      const bool plain = field->number() == 1 || field->real_containing_oneof() != nullptr;
      const std::string word = absl::StrCat(plain ? "" : absl::StrCat(field->name(), "="), value);
      if (word != "button=left" && word != "count=1") absl::StrAppend(&text, " ", word);
    }
  }
  return text;
}

std::string DescribeStep(const v1::ProposedStep& step) {
  std::string text = ActionText(step.action(), step.action().drag().path_size(), kWhole);
  // An id tells a person nothing.
  if (const auto id = ElementIdOf(step.action()); id && !step.elements().empty()) {
    const std::string word = " " + Quote(*id);
    if (const size_t at = text.find(word); at == KindName(step.action()).size())
      text.erase(at, word.size());
  }
  for (const char* lead = " on "; const v1::Element& element : step.elements()) {
    absl::StrAppend(&text, std::exchange(lead, " and "), element.role(), " ",
                    Quote(element.name(), kWhole));
  }
  return text;
}

}  // namespace

std::vector<std::string> DescribeSteps(const v1::Proposal& proposal) {
  std::vector<std::string> lines;
  for (const v1::ProposedStep& step : proposal.steps()) lines.push_back(DescribeStep(step));
  if (proposal.has_clipboard_text() && !lines.empty())
    absl::StrAppend(&lines.back(), "\nwith the clipboard holding ",
                    Quote(proposal.clipboard_text(), kWhole));
  return lines;
}

std::string DescribeAction(const v1::RecordedAction& recorded) {
  std::string text = ActionText(recorded.action(), recorded.path_length(), /*longest=*/80);
  if (const uint32_t length = recorded.text_length(); length != 0) {
    absl::StrAppend(&text, " (", length, length == 1 ? " character)" : " characters)");
  }
  return text;
}

std::string DescribeOutcome(const v1::ActionStatement& statement) {
  if (statement.reason() == v1::REASON_UNSPECIFIED) return Word(statement.outcome());
  return absl::StrCat(Word(statement.outcome()), " (", Word(statement.reason()), ")");
}

std::string DescribeCheckpoint(const v1::CheckpointStatement& checkpoint) {
  return absl::StrCat("a signed checkpoint of ", ToTheSecond(checkpoint.cut_time()),
                      " stands for the purged actions up to number ", checkpoint.sequence());
}

std::string LogHeading() {
  return absl::StrFormat(kRow, "NUMBER", "TIME", "CALLER", "OUTCOME", "TARGET", "ACTIONS");
}

std::string LogLine(const v1::JournalEntry& entry) {
  const v1::ActionStatement& statement = entry.statement();
  std::string actions;
  for (int i = 0; i < std::min(statement.actions_size(), kListedActions); ++i) {
    absl::StrAppend(&actions, i == 0 ? "" : "; ", DescribeAction(statement.actions(i)));
  }
  const uint32_t more =
      std::max(statement.actions_size() - kListedActions, 0) + statement.omitted_actions();
  if (more > 0) {
    absl::StrAppend(&actions, actions.empty() ? "" : "; and ", more,
                    actions.empty() ? " not recorded" : " more");
  }
  if (statement.has_operation()) actions = Describe(statement.operation());
  for (const v1::Approval& approval : statement.approvals())
    absl::StrAppend(&actions, "; approval: ", Describe(approval));
  return absl::StrFormat(kRow, absl::StrCat(statement.sequence()),
                         ToTheSecond(statement.end_time()), Quote(statement.caller()),
                         DescribeOutcome(statement), TargetText(ObservationOf(entry)), actions);
}

}  // namespace backseat::cli
