#include "clients/mcp/stdio_server.h"

#include <chrono>
#include <future>
#include <istream>
#include <list>
#include <mutex>
#include <ostream>

#include "absl/strings/ascii.h"
#include "clients/mcp/protocol.h"

namespace backseat::mcp {
namespace {

constexpr int kDeepestJson = 64;
constexpr size_t kMostCalls = 64;
constexpr auto kGrace = std::chrono::seconds(5);

// Discarded if it is not JSON, or so deep that copying it would overflow the stack.
Json Parse(const std::string& line) {
  bool too_deep = false;
  const auto within_depth = [&](int depth, Json::parse_event_t, Json&) {
    too_deep |= depth > kDeepestJson;
    return !too_deep;
  };
  Json message = Json::parse(line, within_depth, /*allow_exceptions=*/false);
  return too_deep ? Json(Json::value_t::discarded) : std::move(message);
}

bool HasMethod(const Json& message, const char* method) {
  return message.is_object() && message.value("method", Json()) == method;
}

class LineServer {
 public:
  LineServer(const Toolbox& tools, std::ostream& output) : protocol_(tools), output_(output) {}

  ~LineServer() {
    const auto deadline = std::chrono::steady_clock::now() + kGrace;
    for (RunningCall& call : calls_) {
      if (call.done.wait_until(deadline) != std::future_status::ready) call.cancellation.Cancel();
    }
  }

  void Take(Json message) {
    std::erase_if(calls_, [](const RunningCall& call) {
      return call.done.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    if (message.is_discarded()) {
      Write(ErrorReply({}, ErrorCode::kParseError,
                       "not JSON, or nested too deeply; send one message a line, in UTF-8"));
    } else if (HasMethod(message, "notifications/cancelled")) {
      Cancel(message["params"]);
    } else if (HasMethod(message, "tools/call") || message.is_array()) {
      Start(std::move(message));
    } else {
      Answer(message, {});
    }
  }

 private:
  struct RunningCall {
    Json id;
    Cancellation cancellation;
    // Last, because its destructor waits for the thread that reads the others.
    std::future<void> done;
  };

  void Start(Json message) {
    const Json id = message.is_object() ? message.value("id", Json()) : Json();
    if (calls_.size() >= kMostCalls) {
      Write(ErrorReply(id, ErrorCode::kInternalError, "too many calls run; wait for one to end"));
      return;
    }
    RunningCall& call = calls_.emplace_back();
    call.id = id;
    call.done = std::async(std::launch::async, [this, &call, message = std::move(message)] {
      Answer(message, call.cancellation);
    });
  }

  void Cancel(const Json& params) {
    if (!params.contains("requestId")) return;
    for (RunningCall& call : calls_) {
      if (call.id == params.at("requestId")) call.cancellation.Cancel();
    }
  }

  void Answer(const Json& message, const Cancellation& cancellation) {
    const std::optional<Json> reply = message.is_array() && !message.empty()
                                          ? AnswerBatch(message, cancellation)
                                          : protocol_.Answer(message, cancellation);
    if (reply && !cancellation.cancelled()) Write(*reply);
  }

  // Version 2025-03-26 has batches.
  std::optional<Json> AnswerBatch(const Json& batch, const Cancellation& cancellation) {
    Json replies = Json::array();
    for (const Json& message : batch) {
      if (auto reply = protocol_.Answer(message, cancellation))
        replies.push_back(*std::move(reply));
    }
    if (replies.empty()) return std::nullopt;
    return replies;
  }

  void Write(const Json& message) {
    const std::string line = message.dump(-1, ' ', false, Json::error_handler_t::replace);
    const std::scoped_lock lock(output_mutex_);
    output_ << line << '\n' << std::flush;
  }

  Protocol protocol_;
  std::mutex output_mutex_;
  std::ostream& output_;
  std::list<RunningCall> calls_;
};

}  // namespace

void ServeLines(const Toolbox& tools, std::istream& input, std::ostream& output) {
  LineServer server(tools, output);
  for (std::string line; std::getline(input, line);) {
    if (!absl::StripAsciiWhitespace(line).empty()) server.Take(Parse(line));
  }
}

}  // namespace backseat::mcp
