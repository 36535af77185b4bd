#pragma once

#include <string>

namespace backseat {

// "json" makes each line of the log one JSON object.
constexpr const char* kLogFormatVariable = "BACKSEAT_LOG_FORMAT";

// Logs to standard error, at the level that SPDLOG_LEVEL names.
// Typed text, pixels and secrets must never be logged.
void InitLogging(const char* process);

// While it exists, this thread's lines name the request.
class LogContext {
 public:
  LogContext(std::string caller, std::string request_id);
  ~LogContext();
  LogContext(const LogContext&) = delete;
  LogContext& operator=(const LogContext&) = delete;

  const std::string& caller() const { return caller_; }
  const std::string& request_id() const { return request_id_; }

 private:
  std::string caller_;
  std::string request_id_;
  const LogContext* outer_;
};

}  // namespace backseat
