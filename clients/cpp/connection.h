#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "clients/cpp/settings.h"
#include "common/base/cancellation.h"
#include "common/base/clock.h"
#include "google/protobuf/message.h"

namespace grpc {
class Channel;
class ClientContext;
}  // namespace grpc

namespace backseat::cli {

// One connection to the public API. A call is never sent twice, and a server
// that was not reached is told apart from one that was lost.
class Connection {
 public:
  // UNAVAILABLE when nothing answers there. An empty `caller` is the server's default.
  static absl::StatusOr<Connection> Open(const std::filesystem::path& socket, std::string caller);
  // The same over TLS.
  static absl::StatusOr<Connection> Open(const Settings& settings);

  // Goes with every later call.
  void AddMetadata(std::string key, std::string value) {
    metadata_.emplace_back(std::move(key), std::move(value));
  }

  // The health of "capture", of "input", or with "" of the whole server.
  absl::StatusOr<bool> IsServing(const std::string& service,
                                 const Cancellation& cancellation = {}) const;

  // Calls the method of DesktopService that takes this type of request. A cancellation ends it with
  // CANCELLED. After the time of call_time.h it ends with DEADLINE_EXCEEDED, and the call may have
  // run. An Act gets that time again for as long as an AskWatch excuses it.
  template <typename Response>
  absl::StatusOr<Response> Call(const google::protobuf::Message& request,
                                const Cancellation& cancellation = {}) const {
    Response response;
    absl::Status status = Invoke(MethodFor(request), request, &response, cancellation);
    if (!status.ok()) return status;
    return response;
  }

  // The same for a method that answers with a stream. `take` gets each message; its error ends
  // the call, and is returned.
  template <typename Response>
  absl::Status Stream(const google::protobuf::Message& request,
                      const std::function<absl::Status(Response&)>& take,
                      const Cancellation& cancellation = {}) const {
    Response response;
    return InvokeStream(request, &response, [&] { return take(response); }, cancellation);
  }

  // The same for a method that takes a stream. `request` is sent, and again after each time that
  // `next` has changed it and said true.
  template <typename Response>
  absl::StatusOr<Response> Upload(const google::protobuf::Message& request,
                                  const std::function<bool()>& next) const {
    Response response;
    absl::Status status = InvokeStream(request, &response, absl::OkStatus, {}, next);
    if (!status.ok()) return status;
    return response;
  }

 private:
  Connection() = default;
  static std::string MethodFor(const google::protobuf::Message& request);
  absl::Status Invoke(const std::string& method, const google::protobuf::Message& request,
                      google::protobuf::Message* response, const Cancellation& cancellation) const;
  // Says who is calling.
  void Prepare(grpc::ClientContext& context) const;
  absl::Status InvokeStream(const google::protobuf::Message& request,
                            google::protobuf::Message* response,
                            const std::function<absl::Status()>& take,
                            const Cancellation& cancellation,
                            const std::function<bool()>& next = {}) const;

  std::shared_ptr<grpc::Channel> channel_;
  Duration call_timeout_{};
  std::vector<std::pair<std::string, std::string>> metadata_;
};

// Tells whether an Act that has had its time deserves that again: while it waits for a person, and
// once after that.
class AskWatch {
 public:
  bool Excuses(const Connection& server, const std::string& request_id);

 private:
  // How many of its asks have ended and been allowed for.
  int ended_ = 0;
};

}  // namespace backseat::cli
