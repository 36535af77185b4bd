#include "clients/console/calls.h"

#include <map>

#include "google/protobuf/util/json_util.h"

namespace backseat::console {
namespace {

struct PageCall {
  const Desktops& desktops;
  const cli::Connection& server;
  const Json& request;

  template <typename Request>
  absl::StatusOr<Request> As() const {
    Request message;
    // The parser's own message may quote what was typed.
    if (google::protobuf::util::JsonStringToMessage(TextOf(request), &message).ok()) return message;
    return absl::InvalidArgumentError("the request is malformed; load the page again");
  }
};

template <typename Request, typename Response>
absl::StatusOr<Json> PassOn(const PageCall& call) {
  ASSIGN_OR_RETURN(const Request request, call.As<Request>());
  ASSIGN_OR_RETURN(const Response response, call.server.Call<Response>(request));
  return JsonOf(response);
}

absl::StatusOr<Json> ShowProposal(const PageCall& call) {
  ASSIGN_OR_RETURN(const auto request, call.As<v1::ListAsksRequest>());
  ASSIGN_OR_RETURN(const auto listed, call.server.Call<v1::ListAsksResponse>(request));
  if (listed.asks_size() != 1 || listed.asks(0).proposal().steps().empty())
    return absl::NotFoundError("it no longer waits");
  ASSIGN_OR_RETURN(const KeyRing keys, call.desktops.KeysOf(call.server));
  return ProposalView(listed.asks(0).proposal(), keys);
}

// Those of the entry just after `after_sequence`.
absl::StatusOr<Json> ShowPictures(const PageCall& call) {
  ASSIGN_OR_RETURN(auto request, call.As<v1::ReadJournalRequest>());
  request.set_include_images(true);
  v1::JournalEntry entry;
  const absl::Status read =
      call.server.Stream<v1::ReadJournalResponse>(request, [&](v1::ReadJournalResponse& response) {
        entry = std::move(*response.mutable_entry());
        return absl::CancelledError();
      });
  if (!entry.has_statement()) RETURN_IF_ERROR(read);
  if (entry.statement().sequence() != request.after_sequence() + 1)
    return absl::NotFoundError("it is no longer in the journal");
  ASSIGN_OR_RETURN(const KeyRing keys, call.desktops.KeysOf(call.server));
  return PicturesView(entry, keys);
}

}  // namespace

absl::StatusOr<Json> AnswerCall(Desktops& desktops, const std::string& name, const Json& body) {
  static const auto& calls = *new std::map<std::string, absl::StatusOr<Json> (*)(const PageCall&)>{
      {"stop", PassOn<v1::StopRequest, v1::StopResponse>},
      {"resume", PassOn<v1::ResumeRequest, v1::ResumeResponse>},
      {"answer", PassOn<v1::AnswerRequest, v1::AnswerResponse>},
      {"take-over", PassOn<v1::TakeOverRequest, v1::TakeOverResponse>},
      {"input", PassOn<v1::SendInputRequest, v1::SendInputResponse>},
      {"hand-back", PassOn<v1::HandBackRequest, v1::HandBackResponse>},
      {"proposal", ShowProposal},
      {"pictures", ShowPictures}};
  const auto found = calls.find(name);
  if (found == calls.end()) return absl::NotFoundError("there is no such call");
  ASSIGN_OR_RETURN(const cli::Connection server,
                   desktops.Reach(body.at("desktop").get<std::string>()));
  return found->second({desktops, server, body.at("request")});
}

}  // namespace backseat::console
