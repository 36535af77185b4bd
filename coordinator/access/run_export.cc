#include "coordinator/access/run_export.h"

#include <google/protobuf/util/json_util.h>

#include "common/base/status_macros.h"
#include "common/crypto/digest.h"
#include "common/state/journal/receipt.h"
#include "coordinator/access/stored_results.h"
#include "coordinator/ops/limits.h"

namespace backseat {

absl::Status ExportRun(const Call& call, const State& state, const Clock& clock,
                       v1::ExportRunRequest selection, const Sink<v1::ExportRunResponse>& sink) {
  RETURN_IF_ERROR(NarrowTo(call.caller, *selection.mutable_filter()));
  Sha256 digest;
  const auto send = [&](const v1::RunLine& line) {
    std::string text;
    if (!google::protobuf::util::MessageToJsonString(line, &text).ok()) return false;
    text += '\n';
    if (!line.has_seal()) digest.Add(text);
    v1::ExportRunResponse response;
    for (size_t at = 0; at < text.size(); at += limits::kPieceBytes) {
      response.set_data(text.substr(at, limits::kPieceBytes));
      if (!sink(response)) return false;
    }
    return true;
  };

  v1::RunStatement statement;
  v1::RunLine line;
  bool withheld = false;
  const JournalReader reader{.take =
                                 [&](const v1::ReadJournalResponse& read) {
                                   if (read.has_checkpoint()) {
                                     *line.mutable_checkpoint() = read.checkpoint();
                                   } else {
                                     *line.mutable_entry() = read.entry();
                                     statement.set_entry_count(statement.entry_count() + 1);
                                   }
                                   return !withheld && send(line);
                                 },
                             .may_see =
                                 [&](const v1::JournalEntry& entry) {
                                   withheld |= !MaySee(call.caller, entry);
                                   return true;
                                 },
                             .cancellation = call.hung_up,
                             .wants_looks = true};
  v1::ReadJournalRequest request;
  *request.mutable_filter() = selection.filter();
  request.set_after_sequence(selection.after_sequence());
  request.set_last(selection.last());
  request.set_include_images(true);
  request.set_include_checkpoint(true);
  line.set_format(kRunFormat);
  const absl::Status gone = absl::CancelledError("the export was given up");
  if (!send(line)) return gone;
  const absl::Status read = ReadJournal(state.folder, request, reader);
  if (withheld) {
    return Denied(
        "the policy keeps some of these actions from this caller, so the run would not be whole; "
        "select fewer, or export as a caller that may see every app");
  }
  RETURN_IF_ERROR(read);

  statement.set_desktop_id(state.journal->desktop_id());
  statement.set_caller(call.caller.name());
  *statement.mutable_selection() = std::move(selection);
  statement.set_lines_sha256(digest.Finish());
  *statement.mutable_export_time() = ToProto(clock.WallNow());
  *line.mutable_seal() = SignReceipt(statement, state.signer.key());
  return send(line) ? absl::OkStatus() : gone;
}

}  // namespace backseat
