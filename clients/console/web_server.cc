#include "clients/console/web_server.h"

#include <httplib.h>

#include <atomic>
#include <thread>

#include "absl/strings/str_cat.h"
#include "clients/console/calls.h"
#include "clients/console/feed.h"
#include "clients/console/page_files.h"
#include "clients/console/web_guard.h"
#include "common/base/error_reason.h"
#include "common/crypto/digest.h"

namespace backseat::console {
namespace {

using httplib::Request;
using httplib::Response;

// Each connection takes a thread, and half of them stay free for calls, such as a stop.
constexpr int kMostFeeds = 32;
constexpr size_t kWebThreads = 96;
// Room for a long paste.
constexpr size_t kMostBodyBytes = 8U << 20U;
constexpr uint32_t kMostHistory = 1000;
// The library compresses application/json, which for pictures takes seconds.
constexpr const char* kJsonType = "application/x-ndjson";

httplib::Headers SafeHeaders() {
  return {{"Content-Security-Policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
           "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
           "require-trusted-types-for 'script'"},
          {"Cache-Control", "no-store"},
          {"Cross-Origin-Opener-Policy", "same-origin"},
          {"Cross-Origin-Resource-Policy", "same-origin"},
          {"Referrer-Policy", "same-origin"},
          {"X-Content-Type-Options", "nosniff"}};
}

void Fail(Response& response, int code, absl::string_view message, const std::string& reason = "") {
  response.status = code;
  response.set_content(TextOf({{"message", std::string(message)}, {"reason", reason}}), kJsonType);
}

// It runs before a body is read.
bool TurnsAway(const WebGuard& guard, const Request& request, Response& response) {
  const std::string host = request.get_header_value("Host");
  const bool is_call = request.method != "GET" && request.method != "HEAD";
  if (!guard.KnowsHost(host)) {
    Fail(response, 421, "the console does not go by this name; start it with --url");
  } else if (is_call && !guard.IsOwnPage(host, request.get_header_value("Origin"))) {
    Fail(response, 403, "only the console's own page may call it");
  } else if (is_call && !guard.HasSecret(request.get_header_value("Authorization"))) {
    Fail(response, 401,
         "this link is old or not whole; open the one that `backseat console` printed");
  } else {
    return false;
  }
  return true;
}

void ServeFile(const Request& request, Response& response) {
  const std::string name = request.path == "/" ? "index.html" : request.path.substr(1);
  const auto file = PageFiles().find(name);
  if (file == PageFiles().end()) {
    Fail(response, 404, "there is no such page");
    return;
  }
  const std::string kind = name.ends_with(".js") ? "javascript" : name.substr(name.rfind('.') + 1);
  response.set_content(file->second.data(), file->second.size(),
                       "text/" + kind + "; charset=utf-8");
}

void ServeCall(Desktops& desktops, const Request& request, Response& response) {
  const absl::StatusOr<Json> answer =
      AnswerCall(desktops, request.matches[1], Json::parse(request.body));
  if (answer.ok()) {
    response.set_content(TextOf(*answer), kJsonType);
  } else {
    Fail(response, absl::IsUnavailable(answer.status()) ? 502 : 409, answer.status().message(),
         ReasonOf(answer.status()));
  }
}

void ServeFeed(Desktops& desktops, std::atomic<int>& feeds, const Cancellation& end,
               const Request& request, Response& response) {
  const Json body = Json::parse(request.body);
  const FeedOrder order{body.at("desktop"), body.at("large"),
                        std::clamp(body.at("history").get<uint32_t>(), 1U, kMostHistory)};
  if (++feeds > kMostFeeds) {
    --feeds;
    Fail(response, 503, absl::StrCat(kMostFeeds, " pages show this console already; close one"));
    return;
  }
  const auto provide = [&desktops, &end, order](size_t /*offset*/, httplib::DataSink& sink) {
    RunFeed(
        desktops, order,
        [&](const std::string& line) { return sink.write(line.data(), line.size()); }, end);
    sink.done();
    return true;
  };
  response.set_chunked_content_provider(kJsonType, provide,
                                        [&feeds](bool /*success*/) { --feeds; });
}

absl::StatusOr<std::unique_ptr<httplib::Server>> MakeServer(const Options& options) {
  auto server = options.certificate.empty() ? std::make_unique<httplib::Server>()
                                            : std::make_unique<httplib::SSLServer>(
                                                  options.certificate.c_str(), options.key.c_str());
  if (!server->is_valid()) {
    return absl::FailedPreconditionError(absl::StrCat("cannot use ", options.certificate, " and ",
                                                      options.key,
                                                      "; give a certificate and its key, in PEM"));
  }
  server->new_task_queue = [] { return new httplib::ThreadPool(kWebThreads); };
  // The library's own would let another process listen on the same port.
  server->set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  server->set_tcp_nodelay(true);
  server->set_keep_alive_max_count(std::numeric_limits<int>::max());
  server->set_keep_alive_timeout(1);
  // Or it would wait in accept(), where the thread sanitizer holds signals back.
  server->set_idle_interval(1);
  server->set_payload_max_length(kMostBodyBytes);
  server->set_default_headers(SafeHeaders());
  server->set_exception_handler([](const Request&, Response& response, const std::exception_ptr&) {
    Fail(response, 400, "the request is malformed; load the page again");
  });
  return server;
}

}  // namespace

absl::Status Serve(const Options& options, const cli::ClientFlags& client,
                   const Cancellation& end) {
  RETURN_IF_ERROR(client.locations.Remote().status());
  ASSIGN_OR_RETURN(const std::unique_ptr<httplib::Server> server, MakeServer(options));
  cli::Address address = options.listen;
  if (address.port == 0) {
    address.port = server->bind_to_any_port(address.host);
  } else if (!server->bind_to_port(address.host, address.port)) {
    address.port = -1;
  }
  if (address.port < 0)
    return absl::UnavailableError("cannot listen on " + options.listen.ToString() +
                                  "; pick a free port of this machine");
  WebGuard guard{options.origin, !options.certificate.empty(),
                 options.secret.empty() ? RandomHex(24) : options.secret};
  if (guard.origin.empty()) {
    ASSIGN_OR_RETURN(guard.origin,
                     ParseOrigin((guard.has_tls ? "https://" : "http://") + address.ToString()));
  }

  Desktops desktops(client);
  std::atomic<int> feeds = 0;
  server->set_pre_routing_handler([&](const Request& request, Response& response) {
    return TurnsAway(guard, request, response) ? httplib::Server::HandlerResponse::Handled
                                               : httplib::Server::HandlerResponse::Unhandled;
  });
  server->Get("/.*", ServeFile);
  server->Post("/api/feed",
               std::bind_front(ServeFeed, std::ref(desktops), std::ref(feeds), std::cref(end)));
  server->Post("/api/([a-z-]+)", std::bind_front(ServeCall, std::ref(desktops)));

  // A fragment goes to no server and into no log.
  RETURN_IF_ERROR(cli::Print(
      absl::StrCat(guard.origin, "/#", options.secret.empty() ? guard.secret : "SECRET", "\n")));
  const Cancellation closed;
  std::thread stopper([&] {
    while (Cancellation::AnyOf({end, closed}).Sleep(std::chrono::days(1))) {
    }
    // A stop is lost on a server that has yet to listen.
    for (; !closed.cancelled(); closed.Sleep(std::chrono::milliseconds(10))) server->stop();
  });
  server->listen_after_bind();
  closed.Cancel();
  stopper.join();
  return end.cancelled() ? absl::OkStatus()
                         : absl::UnavailableError("the console can no longer take connections");
}

}  // namespace backseat::console
