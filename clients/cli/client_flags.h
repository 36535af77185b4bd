#pragma once

#include <optional>
#include <string>

#include "backseat/v1/desktop.pb.h"
#include "clients/cli/command.h"
#include "clients/cli/describe.h"
#include "clients/cli/locations.h"
#include "clients/cli/output.h"
#include "clients/cpp/connection.h"
#include "common/base/status_macros.h"

// Groups of flags that several commands share.
namespace backseat::cli {

// Which server to call, as whom, and how to print its answer.
struct ClientFlags {
  void AddTo(const Command& command);
  // The same, without --json.
  void AddServerFlags(const Command& command);
  void AddSessionFlag(const Command& command);
  absl::StatusOr<Connection> Connect() const;

  template <typename Response>
  absl::Status Show(const Response& response) const {
    return Print(json ? ToJsonLine(response) : Describe(response));
  }

  // The whole of a command that is one call.
  template <typename Response>
  absl::StatusOr<ExitCode> CallAndShow(const google::protobuf::Message& request) const {
    ASSIGN_OR_RETURN(const Connection server, Connect());
    ASSIGN_OR_RETURN(const auto response, server.Call<Response>(request));
    RETURN_IF_ERROR(Show(response));
    return ExitCode::kDone;
  }
  template <typename Response>
  absl::StatusOr<ExitCode> CallQuietly(const google::protobuf::Message& request) const {
    ASSIGN_OR_RETURN(const Connection server, Connect());
    RETURN_IF_ERROR(server.Call<Response>(request).status());
    return ExitCode::kDone;
  }

  Locations locations;
  std::string caller = EnvironmentVariable("BACKSEAT_CALLER");
  std::string session = EnvironmentVariable("BACKSEAT_SESSION");
  bool json = false;
};

// Which window, or which display.
struct TargetFlags {
  void AddWindowFlags(const Command& command);
  void AddDisplayFlag(const Command& command);

  bool names_window() const { return window.ByteSizeLong() != 0; }
  bool names_anything() const { return names_window() || display.has_value(); }
  // An error unless exactly one of the two was named.
  template <typename Request>
  absl::Status Fill(Request& request) const {
    if (names_window() == display.has_value()) {
      return absl::InvalidArgumentError(
          "name either a window (--window, --pid, --app, --title) or a --display");
    }
    if (display) {
      *request.mutable_display() = *display;
    } else {
      *request.mutable_window() = window;
    }
    return absl::OkStatus();
  }

  v1::WindowSelector window;
  std::optional<v1::DisplaySelector> display;
};

// Where an answer's image and receipt go.
struct FileFlags {
  void AddTo(const Command& command);
  absl::Status CheckWritable() const;
  // An image that has been written is taken out of `seen`.
  absl::Status Save(const v1::Receipt& receipt, v1::Observation* seen) const;

  std::string image_path;
  std::string receipt_path;
};

// What an observation holds.
struct ViewFlags {
  void AddTo(const Command& command, const std::string& heading);
  // An error if the mode cannot give what the other flags ask for.
  absl::Status Check() const;
  v1::TreeOptions Tree() const;
  // The format follows the file's name, unless a flag gives it.
  v1::ImageOptions ImageFor(const FileFlags& files) const;

  v1::ObserveMode mode = v1::OBSERVE_MODE_UNSPECIFIED;
  v1::ImageOptions image;
  v1::TreeOptions tree;
};

}  // namespace backseat::cli
