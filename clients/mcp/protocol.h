#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "common/base/cancellation.h"
#include "nlohmann/json.hpp"

namespace backseat::mcp {

using Json = nlohmann::json;

// What a server offers a model. Thread-safe.
class Toolbox {
 public:
  virtual ~Toolbox() = default;

  virtual std::string Instructions() const = 0;
  // An array of MCP's Tool.
  virtual Json List() const = 0;
  // MCP's CallToolResult, or nothing if there is no such tool. `arguments` is an object.
  virtual std::optional<Json> Call(const std::string& name, const Json& arguments,
                                   const Cancellation& cancellation) const = 0;
};

enum class ErrorCode {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kInternalError = -32603,
  kUnsupportedVersion = -32022,
};

Json ErrorReply(const Json& id, ErrorCode code, const std::string& message);

// One client's side of MCP, in both eras: the versions that begin with `initialize`, and those in
// which each request names its version. Thread-safe.
class Protocol {
 public:
  explicit Protocol(const Toolbox& tools) : tools_(tools) {}

  // The reply to one JSON-RPC message, if it calls for one.
  std::optional<Json> Answer(const Json& message, const Cancellation& cancellation);

 private:
  struct Request;

  Json Initialize(const Request& request);
  Json AnswerAfterHandshake(const Request& request) const;
  Json AnswerStateless(const Request& request) const;
  Json AnswerAboutTools(const Request& request) const;

  const Toolbox& tools_;
  std::atomic<bool> initialized_ = false;
};

}  // namespace backseat::mcp
