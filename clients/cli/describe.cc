#include "clients/cli/describe.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "clients/cli/values.h"
#include "common/base/utf8.h"
#include "common/model/action_traits.h"
#include "common/model/elements.h"
#include "google/protobuf/util/time_util.h"

namespace backseat::cli {
namespace {

// Ids are shown whole, so that they can be pasted.
constexpr size_t kLongestId = 1024;

template <typename... Parts>
void AddLine(std::string& text, absl::string_view name, const Parts&... parts) {
  absl::StrAppend(&text, name, ": ", parts..., "\n");
}

std::string Place(const v1::Rect& rect) {
  return absl::StrFormat("%gx%g%+g%+g", rect.width(), rect.height(), rect.x(), rect.y());
}

std::string DisplayPhrase(const v1::Display& display) {
  return absl::StrCat(display.id(), " ", Place(display.bounds()), display.main() ? " main" : "");
}

std::string Remarks(const v1::Window& window) {
  std::string remarks;
  if (window.modal()) remarks += " modal";
  if (window.withheld()) remarks += " withheld";
  if (window.owner_id() != 0) absl::StrAppend(&remarks, " owner=", window.owner_id());
  if (window.hidden_reason() != v1::HIDDEN_REASON_UNSPECIFIED) {
    absl::StrAppend(&remarks, " hidden=", Word(window.hidden_reason()));
  }
  return remarks;
}

std::string StopLine(const v1::StopState& stop) {
  if (!stop.has_time()) return "stopped: yes\n";
  return absl::StrCat("stopped: by ", Quote(stop.caller()), " at ", ToTheSecond(stop.time()),
                      stop.note().empty() ? "" : ", " + Quote(stop.note(), kLongestId), "\n");
}

std::string ActionPhrase(const v1::ActionEvent& action) {
  std::string text =
      absl::StrCat(Quote(action.request_id(), kLongestId), " by ", Quote(action.caller()), ":");
  for (const v1::RecordedAction& each : action.actions()) {
    absl::StrAppend(&text, " ", KindName(each.action()));
  }
  if (action.operation() != v1::OPERATION_KIND_UNSPECIFIED)
    absl::StrAppend(&text, " ", Word(action.operation()));
  if (action.has_window()) absl::StrAppend(&text, " on ", Describe(action.window()));
  return text;
}

std::string StopPhrase(const v1::StopState& stop) {
  return absl::StrCat("stopped by ", Quote(stop.caller()),
                      stop.note().empty() ? "" : ": " + Quote(stop.note()));
}

std::string EventPhrase(const v1::Event& event) {
  switch (event.kind_case()) {
    case v1::Event::kWatching:
      return event.watching().has_stop() ? "watching, " + StopPhrase(event.watching().stop())
                                         : "watching";
    case v1::Event::kWindowAppeared:
      return "appeared " + Describe(event.window_appeared());
    case v1::Event::kWindowDisappeared:
      return "disappeared " + Describe(event.window_disappeared());
    case v1::Event::kActionStarted:
      return "started " + ActionPhrase(event.action_started());
    case v1::Event::kActionEnded: {
      const v1::ActionEvent& action = event.action_ended();
      const bool plain = action.reason() == v1::REASON_UNSPECIFIED;
      return absl::StrCat(Word(action.outcome()), plain ? "" : " (" + Word(action.reason()) + ")",
                          " ", ActionPhrase(action));
    }
    case v1::Event::kStopped:
      return StopPhrase(event.stopped());
    case v1::Event::kResumed:
      return "resumed by " + Quote(event.resumed().caller());
    case v1::Event::kAskChanged:
      return absl::StrCat("ask ", event.ask_changed().id(), " ", Word(event.ask_changed().state()));
    case v1::Event::kTakenOver:
      return "taken over by " + Quote(event.taken_over().caller());
    case v1::Event::kHandedBack:
      return "handed back by " + Quote(event.handed_back().caller());
    default:
      return "an event of a later Backseat";
  }
}

std::string RecordingLine(const v1::Recording& recording) {
  using google::protobuf::util::TimeUtil;
  std::string text = absl::StrCat(recording.id(), " ", Word(recording.state()), " ",
                                  ToTheSecond(recording.start_time()));
  if (recording.has_end_time()) {
    const int64_t length =
        TimeUtil::DurationToMilliseconds(recording.end_time() - recording.start_time());
    absl::StrAppendFormat(&text, " %.1f s", static_cast<double>(length) / 1000);
  }
  absl::StrAppend(&text, " ", recording.size_bytes(), " bytes, by ", Quote(recording.caller()),
                  ", of ", recording.has_window() ? Describe(recording.window()) : "a display");
  return absl::StrCat(text, recording.message().empty() ? "" : ": ", recording.message(), "\n");
}

std::string FileLines(const v1::ExchangedFile& file) {
  std::string text;
  AddLine(text, "path", Quote(file.path(), file.path().size()));
  AddLine(text, "bytes", file.size_bytes());
  AddLine(text, "sha256", file.sha256());
  return text;
}

std::string AppLines(const v1::App& app) {
  std::string text;
  AddLine(text, "app", Quote(app.name()), " pid=", app.pid());
  for (const v1::Window& window : app.windows()) AddLine(text, "  window", Describe(window));
  return text;
}

std::string TreeLines(const v1::Observation& seen) {
  if (seen.tree_quality() == v1::TREE_QUALITY_UNSPECIFIED) return "";
  std::string text;
  const std::string& problem = seen.tree_problem().message();
  AddLine(text, "tree", Word(seen.tree_quality()), problem.empty() ? "" : ": ", problem);
  const auto add_block = [&](const std::string& block) {
    if (!block.empty()) absl::StrAppend(&text, block, block.ends_with('\n') ? "" : "\n");
  };
  add_block(seen.tree_text());
  if (seen.has_tree_diff()) {
    const v1::TreeDiff& diff = seen.tree_diff();
    if (diff.added_size() + diff.changed_size() + diff.removed_size() > 0 || diff.text().empty()) {
      AddLine(text, "diff", diff.added_size(), " added, ", diff.changed_size(), " changed, ",
              diff.removed_size(), " removed");
    }
    add_block(diff.text());
  }
  for (const v1::Element& element : seen.found()) AddLine(text, "found", ElementLine(element));
  if (const std::string& words = seen.element_text(); !words.empty()) {
    AddLine(text, "text", Quote(words, words.size()));
  }
  return text;
}

std::string ObservationLines(const v1::Observation& seen) {
  std::string text;
  AddLine(text, "observation", seen.id());
  if (seen.has_window()) AddLine(text, "window", Describe(seen.window()));
  if (seen.has_blocked_by()) AddLine(text, "blocked by", Describe(seen.blocked_by()));
  if (seen.has_display()) AddLine(text, "display", DisplayPhrase(seen.display()));
  const v1::Image& image = seen.image();
  AddLine(text, "image", image.width(), "x", image.height(), " ", Word(image.format()), ", scale ",
          seen.frame().scale());
  const std::string end = ToTheSecond(seen.expire_time());
  AddLine(text, "lease",
          seen.has_expire_time() ? absl::StrCat(Word(seen.mode()), ", until ", end) : "none");
  for (const v1::Rect& popup : seen.popups()) AddLine(text, "popup", Place(popup));
  if (seen.has_focus()) AddLine(text, "focus", Describe(seen.focus()));
  return text + TreeLines(seen);
}

std::string ResultLines(const v1::ActionResult& result, bool replayed) {
  std::string text;
  AddLine(text, "outcome", Word(result.outcome()), replayed ? " (replayed)" : "");
  if (result.reason() != v1::REASON_UNSPECIFIED) AddLine(text, "reason", Word(result.reason()));
  if (!result.message().empty()) AddLine(text, "message", result.message());
  AddLine(text, "request", Quote(result.request_id(), kLongestId));
  if (result.has_spent_by()) {
    AddLine(text, "spent by", Quote(result.spent_by().request_id(), kLongestId), ", ",
            Word(result.spent_by().outcome()));
  }
  for (const v1::Approval& approval : result.approvals())
    AddLine(text, "approval", Describe(approval));
  int number = 0;
  for (const v1::StepResult& step : result.steps()) {
    AddLine(text, absl::StrCat("step ", ++number), "route=", step.route(),
            " evidence=", Word(step.evidence()), " sent=", step.sent_count(),
            step.has_element() ? " on " + Describe(step.element()) : "",
            step.focus_unchecked() ? " (focus not checked)" : "");
    if (step.has_window()) AddLine(text, "  window", Describe(step.window()));
    if (step.has_app()) text += AppLines(step.app());
  }
  if (result.no_visible_effect()) {
    AddLine(text, "effect", "nothing seems to have happened, beyond a caret or a highlight");
  }
  for (const v1::Rect& area : result.changed_areas()) {
    AddLine(text, "changed", Place(area), ", since the observation");
  }
  if (result.has_blocked_by()) AddLine(text, "blocked by", Describe(result.blocked_by()));
  for (const v1::Window& window : result.opened_windows())
    AddLine(text, "opened", Describe(window));
  for (const v1::Disturbance& disturbance : result.disturbances()) {
    AddLine(text, "disturbance", Word(disturbance.kind()),
            disturbance.repaired() ? " (repaired): " : ": ", disturbance.message());
  }
  if (!result.refresh_error().empty()) AddLine(text, "refresh failed", result.refresh_error());
  if (result.content_removed()) AddLine(text, "content", "removed from the journal");
  if (!result.has_observation()) return text;
  if (!result.settled() && result.outcome() == v1::OUTCOME_COMPLETED) {
    AddLine(text, "settled", "no; the window was still changing");
  }
  return text + ObservationLines(result.observation());
}

}  // namespace

std::string ToTheSecond(google::protobuf::Timestamp time) {
  time.clear_nanos();
  return google::protobuf::util::TimeUtil::ToString(time);
}

std::string Describe(const v1::Window& window) {
  return absl::StrCat(window.id(), " ", Quote(window.app()), " ", Quote(window.title()), " ",
                      Place(window.bounds()), Remarks(window));
}

std::string Describe(const v1::Element& element) {
  return absl::StrCat(element.id(), element.id().empty() ? "" : " ", element.role(), " ",
                      Quote(element.name()),
                      element.value().empty() ? "" : " value=" + Quote(element.value()));
}

std::string Describe(const v1::ObservationStatement& statement) {
  const std::string target = statement.has_window()
                                 ? absl::StrCat("window ", statement.window().id())
                                 : absl::StrCat("display ", statement.display().id());
  return absl::StrCat("observation ", Quote(statement.observation_id()), " of ", target, ", by ",
                      Quote(statement.caller()), " at ", ToTheSecond(statement.capture_time()));
}

std::string Describe(const v1::ActionStatement& statement) {
  const bool has_reason = statement.reason() != v1::REASON_UNSPECIFIED;
  return absl::StrCat(
      "action ", statement.sequence(), ", ", Word(statement.outcome()),
      has_reason ? " (" + Word(statement.reason()) + ")" : "", ", request ",
      Quote(statement.request_id()), ", by ", Quote(statement.caller()), " at ",
      ToTheSecond(statement.end_time()),
      absl::StrJoin(statement.approvals(), "", [](std::string* out, const v1::Approval& one) {
        absl::StrAppend(out, "; approval: ", Describe(one));
      }));
}

std::string Describe(const v1::Ask& ask) {
  std::string text = absl::StrCat(ask.id(), " ", Word(ask.state()), ": ", Quote(ask.caller()),
                                  " asks for ", ask.has_proposal() ? "a yes" : "help");
  if (ask.has_window())
    absl::StrAppend(&text, " in ", Quote(ask.window().app()), " ", Quote(ask.window().title()));
  if (!ask.proposal().rule().empty())
    absl::StrAppend(&text, ", under the rule ", Quote(ask.proposal().rule()));
  if (!ask.message().empty())
    absl::StrAppend(&text, ", and says ", Quote(ask.message(), ask.message().size()));
  if (!ask.answered_by().empty())
    absl::StrAppend(&text, "; answered by ", Quote(ask.answered_by()));
  if (!ask.note().empty()) absl::StrAppend(&text, ": ", Quote(ask.note(), ask.note().size()));
  return text;
}

std::string Describe(const v1::Approval& approval) {
  return absl::StrCat(
      Word(approval.state()),
      approval.approver().empty() ? "" : ", answered by " + Quote(approval.approver()),
      approval.rule().empty() ? "" : ", under the rule " + Quote(approval.rule()));
}

std::string Describe(const v1::Operation& operation) {
  std::string text = Word(operation.kind());
  if (!operation.file_name().empty())
    absl::StrAppend(&text, " ", Quote(operation.file_name(), kLongestId));
  if (!operation.sha256().empty())
    absl::StrAppend(&text, " (", operation.size_bytes(), " bytes, sha256 ", operation.sha256(),
                    ")");
  return text;
}

std::string Describe(const v1::GetDesktopResponse& desktop) {
  std::string text;
  AddLine(text, "desktop", desktop.desktop_id());
  AddLine(text, "platform", desktop.platform());
  if (desktop.screen_locked()) AddLine(text, "screen", "locked");
  if (desktop.has_stop()) text += StopLine(desktop.stop());
  if (desktop.has_takeover())
    AddLine(text, "taken over", "by ", Quote(desktop.takeover().caller()), " at ",
            ToTheSecond(desktop.takeover().time()));
  for (const v1::Display& each : desktop.displays()) AddLine(text, "display", DisplayPhrase(each));
  for (const v1::PublicKey& key : desktop.public_keys()) AddLine(text, "key", key.keyid());
  return text;
}

std::string Describe(const v1::ListWindowsResponse& list) {
  constexpr absl::string_view kRow = "%-10s %-8s %-20s %-20s %s\n";
  std::string text = absl::StrFormat(kRow, "ID", "PID", "BOUNDS", "APP", "TITLE");
  for (const v1::Window& window : list.windows()) {
    absl::StrAppendFormat(&text, kRow, absl::StrCat(window.id()), absl::StrCat(window.pid()),
                          Place(window.bounds()), Quote(window.app()),
                          Quote(window.title(), kLongestId) + Remarks(window));
  }
  for (const v1::Window& app : list.out_of_reach()) {
    absl::StrAppend(&text, "out of reach: ", Quote(app.app()), " (pid ", app.pid(), ")\n");
  }
  if (!list.out_of_reach().empty()) absl::StrAppend(&text, kHowToReach, "\n");
  return text;
}

std::string Describe(const v1::StreamFramesResponse& response) {
  if (response.has_end()) {
    return absl::StrCat("end ", Word(response.end().reason()), ": ", response.end().message(),
                        "\n");
  }
  const v1::Frame& frame = response.frame();
  return absl::StrCat("frame ", frame.sequence(), " ", frame.width(), "x", frame.height(), " of ",
                      Place(frame.capture_frame().bounds()), " patches=", frame.patches_size(),
                      " dropped=", frame.dropped(), "\n");
}

std::string Describe(const v1::WatchEventsResponse& response) {
  const std::string time = ToTheSecond(response.event().time());
  const std::string gap = response.dropped() == 0
                              ? ""
                              : absl::StrCat(time, " missed ", response.dropped(), " events\n");
  return absl::StrCat(gap, time, " ", EventPhrase(response.event()), "\n");
}

std::string Describe(const v1::StartRecordingResponse& response) {
  return RecordingLine(response.recording());
}

std::string Describe(const v1::StopRecordingResponse& response) {
  return RecordingLine(response.recording());
}

std::string Describe(const v1::ListRecordingsResponse& response) {
  std::string text;
  for (const v1::Recording& recording : response.recordings()) text += RecordingLine(recording);
  return text;
}

std::string Describe(const v1::ObserveResponse& response) {
  return ObservationLines(response.observation());
}

std::string Describe(const v1::ActResponse& response) {
  return ResultLines(response.result(), response.replayed());
}

std::string Describe(const v1::GetActionResponse& response) {
  return ResultLines(response.result(), /*replayed=*/false);
}

std::string Describe(const v1::ListAppsResponse& apps) {
  std::string text;
  for (const v1::App& app : apps.running()) text += AppLines(app);
  for (const std::string& name : apps.launchable()) AddLine(text, "launchable", Quote(name));
  return text;
}

std::string Describe(const v1::StopResponse& response) { return StopLine(response.stop()); }

std::string Describe(const v1::WaitForResponse& response) {
  std::string text;
  AddLine(text, "answer", Word(response.answer()));
  if (!response.message().empty()) AddLine(text, "message", response.message());
  if (response.has_element()) AddLine(text, "element", Describe(response.element()));
  if (response.has_observation()) text += ObservationLines(response.observation());
  return text;
}

std::string Describe(const v1::ListAsksResponse& response) {
  std::string text;
  for (const v1::Ask& ask : response.asks()) absl::StrAppend(&text, Describe(ask), "\n");
  return text;
}

std::string Describe(const v1::ListSecretsResponse& response) {
  std::string text;
  for (const v1::Secret& secret : response.secrets()) {
    AddLine(text, "secret", secret.name(), " for",
            absl::StrJoin(secret.apps(), "", [](std::string* out, const std::string& app) {
              absl::StrAppend(out, " ", Quote(app));
            }));
  }
  return text;
}

std::string Describe(const v1::ListFilesResponse& response) {
  std::string text;
  AddLine(text, "folder", Quote(response.folder(), response.folder().size()));
  for (const v1::ExchangedFile& file : response.files()) {
    AddLine(text, "file", Quote(file.name(), kLongestId), " ", file.size_bytes(), " bytes, ",
            ToTheSecond(file.modify_time()));
  }
  return text;
}

std::string Describe(const v1::PutFileResponse& response) { return FileLines(response.file()); }

std::string Describe(const v1::FetchFileResponse& response) { return FileLines(response.file()); }

}  // namespace backseat::cli
