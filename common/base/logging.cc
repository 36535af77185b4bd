#include "common/base/logging.h"

#include <cstdlib>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "common/base/utf8.h"
#include "nlohmann/json.hpp"
#include "spdlog/cfg/env.h"
#include "spdlog/sinks/stdout_sinks.h"
#include "spdlog/spdlog.h"

// Debian 12's Abseil has no log, and its gRPC writes none of its own for what callers do.
#if __has_include("absl/log/log_sink.h")
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_sink.h"
#include "absl/log/log_sink_registry.h"
#define BACKSEAT_HAS_ABSEIL_LOG
#endif

namespace backseat {
namespace {

thread_local const LogContext* context = nullptr;

std::string Text(spdlog::string_view_t view) { return {view.data(), view.size()}; }

std::string JsonLine(const spdlog::details::log_msg& entry, const std::string& time) {
  nlohmann::ordered_json line{{"time", time},
                              {"level", Text(spdlog::level::to_string_view(entry.level))},
                              {"process", Text(entry.logger_name)},
                              {"message", Text(entry.payload)}};
  if (context != nullptr) {
    line["caller"] = context->caller();
    line["request_id"] = context->request_id();
  }
  return line.dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace);
}

std::string PlainLine(const spdlog::details::log_msg& entry, const std::string& time) {
  const std::string request = context == nullptr
                                  ? ""
                                  : absl::StrCat("request ", Quote(context->request_id()), " of ",
                                                 Quote(context->caller()), ": ");
  return absl::StrCat(time, " ", Text(entry.logger_name), " ",
                      Text(spdlog::level::to_string_view(entry.level)), ": ", request,
                      Text(entry.payload));
}

class LineFormatter final : public spdlog::formatter {
 public:
  explicit LineFormatter(bool json) : json_(json) {}

  void format(const spdlog::details::log_msg& entry, spdlog::memory_buf_t& out) override {
    const std::string time =
        absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::FromChrono(entry.time), absl::UTCTimeZone());
    out.append((json_ ? JsonLine(entry, time) : PlainLine(entry, time)) + "\n");
  }

  std::unique_ptr<spdlog::formatter> clone() const override {
    return std::make_unique<LineFormatter>(json_);
  }

 private:
  bool json_;
};

#ifdef BACKSEAT_HAS_ABSEIL_LOG
// gRPC's lines. It calls it an error when a client leaves.
class LibraryLines final : public absl::LogSink {
 public:
  void Send(const absl::LogEntry& entry) override {
    const bool is_fatal = entry.log_severity() == absl::LogSeverity::kFatal;
    spdlog::log(is_fatal ? spdlog::level::critical : spdlog::level::debug, "{}",
                std::string(entry.text_message()));
  }
};
#endif

}  // namespace

void InitLogging(const char* process) {
  const char* format = std::getenv(kLogFormatVariable);
  spdlog::set_default_logger(spdlog::stderr_logger_mt(process));
  spdlog::set_formatter(
      std::make_unique<LineFormatter>(format != nullptr && std::string(format) == "json"));
  spdlog::cfg::load_env_levels();
#ifdef BACKSEAT_HAS_ABSEIL_LOG
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfinity);
  absl::AddLogSink(new LibraryLines);
#endif
}

LogContext::LogContext(std::string caller, std::string request_id)
    : caller_(std::move(caller)),
      request_id_(std::move(request_id)),
      outer_(std::exchange(context, this)) {}

LogContext::~LogContext() { context = outer_; }

}  // namespace backseat
