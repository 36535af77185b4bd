#include "clients/cpp/connection.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "backseat/v1/desktop.pb.h"
#include "clients/cpp/call_time.h"
#include "common/base/status_macros.h"
#include "common/os/unique_fd.h"
#include "common/os/unix_listener.h"
#include "common/rpc/grant.h"
#include "common/rpc/rpc_status.h"
#include "google/protobuf/wrappers.pb.h"
#include "grpcpp/create_channel_posix.h"
#include "grpcpp/generic/generic_stub.h"
#include "grpcpp/grpcpp.h"
#include "grpcpp/impl/codegen/proto_utils.h"

namespace backseat::cli {
namespace {

using google::protobuf::Message;

constexpr auto kHealthPatience = std::chrono::seconds(10);
constexpr auto kAskPatience = std::chrono::seconds(2);
constexpr const char* kHealthCheck = "/grpc.health.v1.Health/Check";
constexpr int kServing = 1;
constexpr int kKeepaliveMilliseconds = 60'000;

absl::StatusOr<UniqueFd> ConnectTo(const std::filesystem::path& path) {
  RETURN_IF_ERROR(CheckSocketPath(path));
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  path.native().copy(address.sun_path, sizeof address.sun_path - 1);
  UniqueFd peer(socket(AF_UNIX, SOCK_STREAM, 0));
  if (!peer.valid() || fcntl(peer.get(), F_SETFD, FD_CLOEXEC) != 0 ||
      connect(peer.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    return absl::UnavailableError(
        absl::StrCat("no server at ", path.string(), " (", std::generic_category().message(errno),
                     "); start one with `backseat serve`, or give its --socket"));
  }
#ifdef SO_NOSIGPIPE
  // gRPC sets it only on sockets that it makes, and a host app need not ignore the signal.
  const int on = 1;
  setsockopt(peer.get(), SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif
  return peer;
}

}  // namespace

absl::StatusOr<Connection> Connection::Open(const std::filesystem::path& socket,
                                            std::string caller) {
  if (!std::ranges::all_of(caller, absl::ascii_isprint)) {
    return absl::InvalidArgumentError("the caller's name must be printable ASCII");
  }
  Connection connection;
  ASSIGN_OR_RETURN(connection.call_timeout_, CallTimeout());
  ASSIGN_OR_RETURN(UniqueFd peer, ConnectTo(socket));
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, "localhost");
  connection.channel_ =
      grpc::CreateCustomInsecureChannelFromFd("backseat", peer.Release(), arguments);
  if (!caller.empty()) connection.metadata_.emplace_back("backseat-caller", std::move(caller));
  if (const absl::Status health = connection.IsServing("").status(); !health.ok()) {
    return absl::UnavailableError(absl::StrCat("the server at ", socket.string(),
                                               " does not answer (", health.message(),
                                               "); see its log"));
  }
  return connection;
}

absl::StatusOr<Connection> Connection::Open(const Settings& settings) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  // A call must end if the server's machine goes away.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMilliseconds);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  if (!settings.server_name.empty()) arguments.SetSslTargetNameOverride(settings.server_name);
  Connection connection;
  ASSIGN_OR_RETURN(connection.call_timeout_, CallTimeout());
  connection.channel_ = grpc::CreateCustomChannel(
      "dns:///" + settings.address,
      grpc::SslCredentials({settings.ca, settings.key, settings.certificate}), arguments);
  if (!settings.token.empty()) {
    connection.metadata_.emplace_back("authorization", "Bearer " + settings.token);
  }
  if (!settings.desktop.empty()) {
    connection.metadata_.emplace_back("backseat-desktop", settings.desktop);
  }
  if (const absl::Status health = connection.IsServing("").status(); !health.ok()) {
    return absl::UnavailableError(absl::StrCat(
        "cannot reach a server at ", settings.address, " (", health.message(),
        "); check that `backseat serve --listen` runs there, and that the settings are from its "
        "credentials"));
  }
  return connection;
}

std::string Connection::MethodFor(const Message& request) {
  return absl::StrCat("/backseat.v1.DesktopService/", RpcNameOf(request));
}

void Connection::Prepare(grpc::ClientContext& context) const {
  for (const auto& [key, value] : metadata_) context.AddMetadata(key, value);
}

absl::StatusOr<bool> Connection::IsServing(const std::string& service,
                                           const Cancellation& cancellation) const {
  // These two have the wire format of the health service's messages, for which gRPC ships no code.
  google::protobuf::StringValue question;
  google::protobuf::Int32Value answer;
  question.set_value(service);
  RETURN_IF_ERROR(Invoke(kHealthCheck, question, &answer, cancellation));
  return answer.value() == kServing;
}

absl::Status Connection::Invoke(const std::string& method, const Message& request,
                                Message* response, const Cancellation& cancellation) const {
  using std::chrono::system_clock;
  grpc::ClientContext context;
  Prepare(context);
  const auto cancelling = cancellation.OnCancel([&] { context.TryCancel(); });
  const auto allowed = std::chrono::ceil<std::chrono::milliseconds>(
      method == kHealthCheck ? kHealthPatience : call_timeout_ + WorkTime(request));
  const auto* act = dynamic_cast<const v1::ActRequest*>(&request);
  grpc::CompletionQueue queue;
  const auto call = grpc::TemplatedGenericStub<Message, Message>(channel_).PrepareUnaryCall(
      &context, method, request, &queue);
  grpc::Status status;
  call->StartCall();
  call->Finish(response, &status, &status);
  void* tag = nullptr;
  bool ok = false;
  bool is_late = false;
  for (AskWatch asks; queue.AsyncNext(&tag, &ok, system_clock::now() + allowed) ==
                      grpc::CompletionQueue::TIMEOUT;) {
    is_late = is_late || act == nullptr || !asks.Excuses(*this, act->request_id());
    if (is_late) context.TryCancel();
  }
  if (is_late && status.error_code() == grpc::StatusCode::CANCELLED) {
    return absl::DeadlineExceededError(
        absl::StrCat("no answer in ", std::chrono::duration<double>(allowed).count(),
                     " s; the server may be frozen or busy, so see `backseat health`"));
  }
  return FromGrpc(status, context);
}

absl::Status Connection::InvokeStream(const Message& request, Message* response,
                                      const std::function<absl::Status()>& take,
                                      const Cancellation& cancellation,
                                      const std::function<bool()>& next) const {
  grpc::ClientContext context;
  Prepare(context);
  const auto cancelling = cancellation.OnCancel([&] { context.TryCancel(); });
  grpc::CompletionQueue queue;
  const std::string method = MethodFor(request);
  const auto call =
      grpc::TemplatedGenericStub<Message, Message>(channel_).PrepareCall(&context, method, &queue);
  // A stream may rightly be silent for good, so the server is asked if it is still there. Pings
  // would not do on the socket, where nothing reads their answers while `take` is slow.
  absl::Status alive;
  const auto silence = std::chrono::ceil<std::chrono::milliseconds>(call_timeout_);
  const auto step = [&] {
    void* tag = nullptr;
    bool ok = false;
    while (queue.AsyncNext(&tag, &ok, std::chrono::system_clock::now() + silence) ==
           grpc::CompletionQueue::TIMEOUT) {
      if (alive.ok()) alive = IsServing("", cancellation).status();
      if (!alive.ok()) context.TryCancel();
    }
    return ok;
  };

  call->StartCall(&context);
  bool is_open = step();
  for (bool has_more = true; is_open && has_more; has_more = is_open && next && next()) {
    call->Write(request, grpc::WriteOptions(), &context);
    is_open = step();
  }
  if (is_open) {
    call->WritesDone(&context);
    step();
  }
  absl::Status taken;
  while (taken.ok()) {
    call->Read(response, &context);
    if (!step()) break;
    taken = take();
    if (!taken.ok()) context.TryCancel();
  }
  grpc::Status status;
  call->Finish(&status, &context);
  step();
  RETURN_IF_ERROR(alive);
  return taken.ok() ? FromGrpc(status, context) : taken;
}

bool AskWatch::Excuses(const Connection& server, const std::string& request_id) {
  if (request_id.empty()) return false;
  v1::ListAsksRequest request;
  request.set_request_id(request_id);
  const auto listed = server.Call<v1::ListAsksResponse>(request, Cancellation::After(kAskPatience));
  if (!listed.ok()) return false;
  if (std::ranges::count(listed->asks(), v1::ASK_STATE_WAITING, &v1::Ask::state) > 0) return true;
  return std::exchange(ended_, listed->asks_size()) < listed->asks_size();
}

}  // namespace backseat::cli
