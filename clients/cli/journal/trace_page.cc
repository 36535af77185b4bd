#include "clients/cli/journal/trace_page.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "clients/cli/describe.h"
#include "clients/cli/journal/entry_text.h"
#include "clients/cli/journal/marks.h"
#include "clients/cli/journal/trace_style.h"
#include "clients/cli/values.h"
#include "common/base/utf8.h"
#include "common/crypto/digest.h"
#include "common/state/journal/journal_reader.h"

namespace backseat::cli {
namespace {

using absl::StrAppend;
using absl::StrCat;
using absl::StrFormat;
using google::protobuf::Timestamp;

// Past this many actions, the overview has only those that did not complete or verify.
constexpr uint64_t kOverviewActions = 500;

// Everything that a caller, an app or the journal chose goes through this.
std::string Escape(absl::string_view text) {
  return absl::StrReplaceAll(ToValidUtf8(text), {{"&", "&amp;"},
                                                 {"<", "&lt;"},
                                                 {">", "&gt;"},
                                                 {"\"", "&quot;"},
                                                 {"'", "&#39;"},
                                                 {absl::string_view("\0", 1), "&#xfffd;"}});
}

// The element keeps right-to-left text from turning its neighbours around.
std::string Text(absl::string_view kind, absl::string_view text) {
  return StrCat(R"(<bdi class=")", kind, R"(">)", Escape(text), "</bdi>");
}

std::string Counted(uint64_t count, absl::string_view noun) {
  return StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string Between(const Timestamp& from, const Timestamp& to) {
  const double seconds = static_cast<double>(to.seconds()) - static_cast<double>(from.seconds()) +
                         ((to.nanos() - from.nanos()) / 1e9);
  if (std::abs(seconds) < 1) return StrFormat("%.0f ms", seconds * 1000);
  if (seconds < 120) return StrFormat("%.1f s", seconds);
  return seconds < 7200 ? StrFormat("%.0f min", seconds / 60) : StrFormat("%.1f h", seconds / 3600);
}

std::string Target(const v1::Observation& seen) {
  if (seen.has_display()) return StrCat("Display ", seen.display().id());
  if (!seen.has_window()) return "";
  return StrCat(Text("title", seen.window().title()), Text("app", seen.window().app()));
}

std::string Steps(const v1::JournalEntry& entry) {
  std::string html = R"(<ol class="steps">)";
  if (entry.statement().has_operation())
    StrAppend(&html, "<li>", Text("action", Describe(entry.statement().operation())), "</li>");
  for (int i = 0; i < entry.statement().actions_size(); ++i) {
    StrAppend(&html, "<li>", Text("action", DescribeAction(entry.statement().actions(i))));
    if (i >= entry.result().steps_size()) {
      const bool unknown = entry.statement().outcome() == v1::OUTCOME_UNKNOWN;
      StrAppend(&html, "<small>", unknown ? "may have been sent" : "not sent", "</small></li>");
      continue;
    }
    const v1::StepResult& step = entry.result().steps(i);
    if (step.has_element()) {
      StrAppend(&html, " on ", Text("role", step.element().role()), " ",
                Text("element", step.element().name()));
    }
    if (step.evidence() != v1::EVIDENCE_UNSPECIFIED) {
      StrAppend(&html, "<small>evidence: ", Text("evidence", Word(step.evidence())),
                ", route: ", Text("route", step.route()), "</small>");
    }
    html += "</li>";
  }
  if (const uint32_t omitted = entry.statement().omitted_actions(); omitted != 0) {
    StrAppend(&html, "<li>", Counted(omitted, "more action"),
              "<small>not sent, and not recorded</small></li>");
  }
  return html + "</ol>";
}

std::string Notes(const v1::ActionResult& result) {
  std::string html;
  const auto note = [&](absl::string_view lead, const std::string& text) {
    if (!text.empty()) StrAppend(&html, R"(<p class="note">)", lead, Text("", text), "</p>");
  };
  note("", result.message());
  for (const v1::Approval& approval : result.approvals()) note("Approval: ", Describe(approval));
  note("No image afterwards: ", result.refresh_error());
  for (const v1::Window& window : result.opened_windows()) note("Opened: ", Describe(window));
  for (const v1::Disturbance& disturbance : result.disturbances()) {
    note(disturbance.repaired() ? "Disturbance, repaired: " : "Disturbance: ",
         Word(disturbance.kind()));
  }
  return html;
}

std::string Check(absl::string_view kind, absl::string_view grade, absl::string_view html) {
  return StrCat(R"(<span class=")", kind, " ", grade, R"(">)", html, "</span>");
}

std::string Checks(const Verdict& verdict) {
  std::string html = verdict.receipts.ok()
                         ? Check("receipt", "good", "receipt verifies")
                         : Check("receipt", "bad", Escape(verdict.receipts.message()));
  if (verdict.link == Link::kHolds) return html + Check("link", "good", "chain holds");
  if (verdict.link == Link::kBroken) return html + Check("link", "bad", "the chain breaks here");
  return html + Check("link", "open", "the action before is not in this trace");
}

}  // namespace

std::string TracePage::Opening() const {
  if (actions_ != 0) return "";
  return StrCat(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="backseat-trace 1">
<title>Backseat trace</title><style>)",
                kTraceStyle, kMarkStyle, "</style></head><body><main>\n");
}

std::string TracePage::Figure(absl::string_view name, const v1::Observation& seen,
                              absl::string_view marks) {
  const v1::Image& image = seen.image();
  std::string html = StrFormat(R"(<figure class="%s" tabindex="0"><svg role="img" aria-label="%s")"
                               R"( viewBox="0 0 %d %d" style="max-width:%dpx">)",
                               name, name, image.width(), image.height(), image.width());
  if (!image.data().empty()) {
    // One action's image afterwards is mostly the next one's image before.
    const std::string digest = Sha256Hex(image.data());
    if (images_.insert(digest).second) {
      html += ImageShape(image, "i" + digest);
    } else {
      StrAppend(&html, R"(<use href="#i)", digest, R"("/>)");
    }
  }
  return StrCat(html, R"(<g class="marks">)", marks, "</g></svg><figcaption>", name,
                image.data().empty() ? ": the image is no longer kept" : "",
                "</figcaption></figure>");
}

std::string TracePage::Figures(const v1::JournalEntry& entry) {
  std::string html = R"(<div class="figures">)";
  const v1::Observation* before = entry.has_spent() ? &entry.spent() : nullptr;
  if (before == nullptr &&
      ReceiptDigest(returned_.receipt()) == entry.statement().observation_receipt_sha256()) {
    before = &returned_;
  }
  if (before != nullptr) html += Figure("before", *before, MarksOf(entry, before->image()));
  for (const v1::Approval& approval : entry.result().approvals()) {
    if (approval.has_observation())
      html += Figure("shown for approval", approval.observation(), "");
  }
  if (entry.result().has_observation()) {
    returned_ = entry.result().observation();
    html += Figure("after", returned_, "");
  }
  return html + "</div>";
}

std::string TracePage::Add(const v1::JournalEntry& entry) {
  const v1::ActionStatement& statement = entry.statement();
  const Verdict verdict = check_.Next(entry);
  const bool sound = verdict.receipts.ok() && verdict.link != Link::kBroken;
  const std::string classes = StrCat(Escape(Word(statement.outcome())), sound ? "" : " unsound");

  std::string html = StrCat(
      Opening(), StrFormat(R"(<article id="a%d" class="%s">)", statement.sequence(), classes),
      "<h2><b>", statement.sequence(), "</b>", Text("outcome", DescribeOutcome(statement)),
      Target(ObservationOf(entry)), R"(</h2><p class="facts"><time>)",
      ToTheSecond(statement.start_time()), "</time>");
  const auto fact = [&](const auto&... parts) { StrAppend(&html, "<span>", parts..., "</span>"); };
  if (actions_ != 0) fact(Between(end_, statement.start_time()), " after the one above");
  fact("took ", Text("took", Between(statement.start_time(), statement.end_time())));
  if (entry.has_spent()) {
    fact("on a view ", Between(entry.spent().capture_time(), statement.start_time()), " old");
  }
  if (statement.delivery() == v1::DELIVERY_FOREGROUND) fact("in the foreground");
  if (!statement.unproven_route().empty()) fact("with an unproven route allowed");
  fact("by ", Text("caller", statement.caller()));
  fact("request ", Text("request", statement.request_id()));
  StrAppend(&html, "</p>", Steps(entry), Notes(entry.result()), Figures(entry), "<footer>",
            Checks(verdict), "</footer></article>\n");

  if (actions_ < kOverviewActions || !sound || statement.outcome() != v1::OUTCOME_COMPLETED) {
    StrAppend(&overview_, StrFormat(R"(<a href="#a%1$d" class="%2$s" title="Action %1$d"></a>)",
                                    statement.sequence(), classes));
  }
  if (actions_++ == 0) first_ = statement;
  end_ = statement.end_time();
  ++outcomes_[statement.outcome()];
  ++links_[verdict.link];
  if (!verdict.receipts.ok()) ++failed_receipts_;
  return html;
}

void TracePage::AddCheckpoint(const v1::Receipt& checkpoint) {
  const absl::StatusOr<v1::CheckpointStatement> stated = check_.Resume(checkpoint);
  if (stated.ok()) {
    checkpoint_ = "<br>" + Check("checkpoint", "good", DescribeCheckpoint(*stated));
  } else {
    ++failed_receipts_;
    checkpoint_ =
        "<br>" + Check("checkpoint", "bad", "checkpoint: " + Escape(stated.status().message()));
  }
}

std::string TracePage::Summary() const {
  if (actions_ == 0 && failed_receipts_ == 0) return "no actions";
  std::string text = StrCat(Counted(actions_, "action"), "; ");
  text += failed_receipts_ == 0 ? "every receipt verifies"
                                : StrCat(Counted(failed_receipts_, "receipt"), " failed to verify");
  if (links_.contains(Link::kBroken)) {
    return StrCat(text, "; the chain breaks in ", Counted(links_.at(Link::kBroken), "place"));
  }
  if (!links_.contains(Link::kUnseen)) return text + "; the chain holds";
  return StrCat(text, "; the chain holds between neighbours, with ",
                Counted(links_.at(Link::kUnseen), "gap"), " where actions are left out");
}

std::string TracePage::Header(const absl::Status& loss) const {
  std::string html = R"(<header><h1>Backseat trace</h1><p class="facts">)";
  if (actions_ != 0) {
    StrAppend(&html, "<time>", ToTheSecond(first_.start_time()), "</time><span>for ",
              Between(first_.start_time(), end_), "</span><span>desktop ",
              Text("desktop", first_.desktop_id()), "</span>");
  }
  for (const auto& [outcome, count] : outcomes_) {
    StrAppend(&html, "<span>", count, " ", Escape(Word(outcome)), "</span>");
  }
  StrAppend(&html, "</p><p>", Check("summary", verifies() && loss.ok() ? "good" : "bad", Summary()),
            checkpoint_);
  if (!loss.ok()) html += "<br>" + Check("loss", "bad", Escape(loss.message()));
  return StrCat(html, "</p><nav>", overview_, "</nav></header>");
}

// The header is known only now, and the style sheet puts it first.
std::string TracePage::Finish(const absl::Status& loss) {
  return StrCat(Opening(), "</main>", Header(loss), "</body></html>\n");
}

}  // namespace backseat::cli
