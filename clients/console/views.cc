#include "clients/console/views.h"

#include "clients/cli/describe.h"
#include "clients/cli/journal/entry_text.h"
#include "clients/cli/journal/marks.h"
#include "clients/cli/output.h"
#include "clients/cli/values.h"
#include "common/base/utf8.h"
#include "common/state/journal/journal_reader.h"

namespace backseat::console {
namespace {

Json PictureView(const char* name, const v1::Observation& seen, const std::string& marks) {
  return {{"name", name},
          {"svg", seen.image().data().empty() ? "" : cli::MarkedPicture(seen.image(), marks)}};
}

Json StepsOf(const v1::JournalEntry& entry) {
  const v1::ActionStatement& statement = entry.statement();
  Json steps = Json::array();
  if (statement.has_operation()) steps.push_back(cli::Describe(statement.operation()));
  for (int i = 0; i < statement.actions_size(); ++i) {
    std::string text = cli::DescribeAction(statement.actions(i));
    if (i < entry.result().steps_size() && entry.result().steps(i).has_element()) {
      const v1::Element& element = entry.result().steps(i).element();
      text += " on " + element.role() + " " + Quote(element.name());
    }
    steps.push_back(std::move(text));
  }
  return steps;
}

const char* WordFor(cli::Link link) {
  if (link == cli::Link::kHolds) return "holds";
  return link == cli::Link::kBroken ? "broken" : "unseen";
}

}  // namespace

Json JsonOf(const google::protobuf::Message& message) {
  return Json::parse(cli::ToJsonLine(message), nullptr, /*allow_exceptions=*/false);
}

std::string TextOf(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json ActingView(const v1::ActionEvent& action) {
  Json view = {{"caller", action.caller()},
               {"window", std::to_string(action.window().id())},
               {"steps", Json::array()},
               {"pointer", Json::array()}};
  for (const v1::RecordedAction& each : action.actions())
    view["steps"].push_back(cli::DescribeAction(each));
  for (const v1::PointerStep& step : action.pointer()) {
    view["pointer"].push_back(
        {{"x", step.point().x()}, {"y", step.point().y()}, {"pressed", step.pressed()}});
  }
  return view;
}

Json EntryView(const v1::JournalEntry& entry, const cli::Verdict& verdict) {
  const v1::ActionStatement& statement = entry.statement();
  Json notes = Json::array();
  if (!entry.result().message().empty()) notes.push_back(entry.result().message());
  for (const v1::Approval& approval : statement.approvals())
    notes.push_back("Approval: " + cli::Describe(approval));
  return {{"sequence", statement.sequence()},
          {"time", cli::ToTheSecond(statement.end_time())},
          {"caller", statement.caller()},
          {"tone", cli::Word(statement.outcome())},
          {"outcome", cli::DescribeOutcome(statement)},
          {"title", ObservationOf(entry).window().title()},
          {"steps", StepsOf(entry)},
          {"notes", std::move(notes)},
          {"problem", std::string(verdict.receipts.message())},
          {"link", WordFor(verdict.link)}};
}

absl::StatusOr<Json> PicturesView(const v1::JournalEntry& entry, const KeyRing& keys) {
  RETURN_IF_ERROR(cli::ChainCheck(keys).Next(entry).receipts);
  Json pictures = Json::array();
  if (entry.has_spent())
    pictures.push_back(
        PictureView("before", entry.spent(), cli::MarksOf(entry, entry.spent().image())));
  for (const v1::Approval& approval : entry.result().approvals()) {
    if (approval.has_observation())
      pictures.push_back(PictureView("shown for approval", approval.observation(), ""));
  }
  if (entry.result().has_observation())
    pictures.push_back(PictureView("after", entry.result().observation(), ""));
  return pictures;
}

absl::StatusOr<Json> ProposalView(const v1::Proposal& proposal, const KeyRing& keys) {
  Json view = {{"steps", cli::DescribeSteps(proposal)}, {"pictures", Json::array()}};
  if (!proposal.has_observation()) return view;
  RETURN_IF_ERROR(VerifyObservation(proposal.observation(), keys).status());
  view["pictures"].push_back(
      PictureView("the signed picture", proposal.observation(), cli::MarksOf(proposal)));
  return view;
}

}  // namespace backseat::console
