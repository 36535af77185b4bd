#pragma once

#include <iosfwd>

#include "clients/mcp/protocol.h"

namespace backseat::mcp {

// Answers one JSON-RPC message a line, with tool calls side by side. When the input ends, calls
// that still run get a few seconds and are then cancelled.
void ServeLines(const Toolbox& tools, std::istream& input, std::ostream& output);

}  // namespace backseat::mcp
