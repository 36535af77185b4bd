#include "clients/mcp/protocol.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "common/base/utf8.h"

namespace backseat::mcp {
namespace {

// Newest first.
constexpr std::array<std::string_view, 4> kHandshakeVersions = {"2025-11-25", "2025-06-18",
                                                                "2025-03-26", "2024-11-05"};
constexpr const char* kStatelessVersion = "2026-07-28";
constexpr const char* kVersionKey = "io.modelcontextprotocol/protocolVersion";
constexpr const char* kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
constexpr const char* kServerInfoKey = "io.modelcontextprotocol/serverInfo";
// The tools never change while the process lives.
constexpr int kCacheMilliseconds = 3'600'000;

// Null unless `value` is an object with that member.
const Json& Member(const Json& value, const char* name) {
  static const Json& null = *new Json();
  const auto found = value.find(name);
  return found == value.end() ? null : *found;
}

Json Reply(const Json& id, Json result) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}};
}

Json ServerInfo() { return {{"name", "backseat"}, {"version", BACKSEAT_VERSION}}; }

Json Capabilities() { return {{"tools", Json::object()}}; }

}  // namespace

struct Protocol::Request {
  const Json& id;
  const std::string& method;
  const Json& params;
  const Cancellation& cancellation;
};

Json ErrorReply(const Json& id, ErrorCode code, const std::string& message) {
  return {{"jsonrpc", "2.0"},
          {"id", id},
          {"error", {{"code", static_cast<int>(code)}, {"message", message}}}};
}

std::optional<Json> Protocol::Answer(const Json& message, const Cancellation& cancellation) {
  const Json& id = Member(message, "id");
  const Json& method = Member(message, "method");
  const bool is_notification = method.is_string() && !message.contains("id");
  const bool is_reply = message.contains("result") || message.contains("error");
  if (is_notification || is_reply) return std::nullopt;
  const bool has_id = id.is_string() || id.is_number();
  if (!has_id || !method.is_string() || Member(message, "jsonrpc") != "2.0") {
    return ErrorReply(has_id ? id : Json(), ErrorCode::kInvalidRequest,
                      R"(a request is an object with "jsonrpc":"2.0", an id and a method)");
  }
  const Request request{id, method.get_ref<const std::string&>(), Member(message, "params"),
                        cancellation};
  if (request.method == "initialize") return Initialize(request);
  const bool stateless = Member(request.params, "_meta").contains(kVersionKey) ||
                         request.method == "server/discover" ||
                         (!initialized_ && request.method != "ping");
  return stateless ? AnswerStateless(request) : AnswerAfterHandshake(request);
}

Json Protocol::Initialize(const Request& request) {
  const Json& asked = Member(request.params, "protocolVersion");
  if (!asked.is_string()) {
    return ErrorReply(request.id, ErrorCode::kInvalidParams, "give params.protocolVersion");
  }
  const bool known = std::ranges::count(kHandshakeVersions, asked.get<std::string>()) != 0;
  initialized_ = true;
  return Reply(request.id, {{"protocolVersion", known ? asked : Json(kHandshakeVersions.front())},
                            {"capabilities", Capabilities()},
                            {"serverInfo", ServerInfo()},
                            {"instructions", tools_.Instructions()}});
}

Json Protocol::AnswerAfterHandshake(const Request& request) const {
  return request.method == "ping" ? Reply(request.id, Json::object()) : AnswerAboutTools(request);
}

Json Protocol::AnswerStateless(const Request& request) const {
  const Json& meta = Member(request.params, "_meta");
  const Json& version = Member(meta, kVersionKey);
  if (version.is_string() && version != kStatelessVersion) {
    Json reply = ErrorReply(request.id, ErrorCode::kUnsupportedVersion,
                            absl::StrCat("unsupported protocol version; those before ",
                                         kStatelessVersion, " begin with initialize"));
    reply["error"]["data"] = {{"supported", Json::array({kStatelessVersion})},
                              {"requested", version}};
    return reply;
  }
  if (!version.is_string() || !Member(meta, kCapabilitiesKey).is_object()) {
    return ErrorReply(request.id, ErrorCode::kInvalidParams,
                      absl::StrCat("params._meta needs ", kVersionKey, " and ", kCapabilitiesKey,
                                   "; or begin with initialize"));
  }
  Json reply = request.method == "server/discover"
                   ? Reply(request.id, {{"supportedVersions", Json::array({kStatelessVersion})},
                                        {"capabilities", Capabilities()},
                                        {"instructions", tools_.Instructions()}})
                   : AnswerAboutTools(request);
  if (!reply.contains("result")) return reply;
  Json& result = reply["result"];
  result["resultType"] = "complete";
  result["_meta"][kServerInfoKey] = ServerInfo();
  if (request.method != "tools/call") {
    result["ttlMs"] = kCacheMilliseconds;
    result["cacheScope"] = "private";
  }
  return reply;
}

Json Protocol::AnswerAboutTools(const Request& request) const {
  if (request.method == "tools/list") return Reply(request.id, {{"tools", tools_.List()}});
  if (request.method != "tools/call") {
    return ErrorReply(request.id, ErrorCode::kMethodNotFound,
                      "unknown method " + Quote(request.method));
  }
  const Json& name = Member(request.params, "name");
  const Json& arguments = Member(request.params, "arguments");
  if (!name.is_string() || !(arguments.is_object() || arguments.is_null())) {
    return ErrorReply(request.id, ErrorCode::kInvalidParams,
                      "give params.name, and params.arguments as an object");
  }
  const auto& tool = name.get_ref<const std::string&>();
  std::optional<Json> result =
      tools_.Call(tool, arguments.is_null() ? Json::object() : arguments, request.cancellation);
  if (result) return Reply(request.id, *std::move(result));
  return ErrorReply(request.id, ErrorCode::kInvalidParams,
                    "unknown tool " + Quote(tool) + "; tools/list names them");
}

}  // namespace backseat::mcp
