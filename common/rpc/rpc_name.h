#pragma once

#include <string>

#include "absl/strings/strip.h"
#include "google/protobuf/message.h"

namespace backseat {

// Every RPC of ours takes a message that is named after it.
inline std::string RpcNameOf(const google::protobuf::Message& request) {
  return std::string(absl::StripSuffix(request.GetDescriptor()->name(), "Request"));
}

}  // namespace backseat
