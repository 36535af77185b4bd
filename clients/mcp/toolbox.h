#pragma once

#include <functional>
#include <optional>
#include <string>

#include "nlohmann/json.hpp"

namespace backseat::mcp {

using Json = nlohmann::json;
using Cancelled = std::function<bool()>;

// What a server offers a model. Thread-safe.
class Toolbox {
 public:
  virtual ~Toolbox() = default;

  virtual std::string Instructions() const = 0;
  // An array of MCP's Tool.
  virtual Json List() const = 0;
  // MCP's CallToolResult, or nothing if there is no such tool. `arguments` is an object.
  virtual std::optional<Json> Call(const std::string& name, const Json& arguments,
                                   const Cancelled& cancelled) const = 0;
};

}  // namespace backseat::mcp
