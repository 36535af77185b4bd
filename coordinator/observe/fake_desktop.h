#pragma once

#include <string>
#include <vector>

#include "coordinator/ipc/fake_link.h"
#include "coordinator/windows/services.h"

namespace backseat {

// For tests: both services, over one display that has one window with a button.
class FakeDesktop {
 public:
  static constexpr uint64_t kWindow = 1;

  FakeDesktop() {
    *facts.add_displays()->mutable_bounds() = DesktopRect{0, 0, 1000, 800}.ToProto();
    AddWindow(kWindow);
    capture.On<ipc::v1::SurveyRequest>([this](const auto&, auto& response) {
      Tell("", response);
      return absl::OkStatus();
    });
    capture.On<ipc::v1::CaptureRequest>(std::bind_front(&FakeDesktop::Capture, this));
    capture.On<ipc::v1::GuardRequest>([this](const auto& request, auto& response) {
      Tell(request.known_facts(), response);
      if (!request.reference().empty() && request.reference() != pixels) {
        ipc::v1::Change& change = *response.add_changes();
        change.set_kind(ipc::v1::CHANGE_KIND_CONTENT);
        *change.mutable_bounds() = window().bounds();
      }
      return absl::OkStatus();
    });
    capture.On<ipc::v1::SettleRequest>([](const auto&, auto& response) {
      response.set_settled(true);
      return absl::OkStatus();
    });
    input.On<ipc::v1::InspectRequest>([this](const auto&, auto& response) {
      *response.mutable_bounds() = window().bounds();
      ipc::v1::Node& node = *response.mutable_tree()->add_nodes();
      node.set_handle("ok");
      node.mutable_element()->set_role("button");
      return absl::OkStatus();
    });
    input.On<ipc::v1::ListOpenWindowsRequest>([](const auto&, auto& response) {
      response.add_ids(kWindow);
      return absl::OkStatus();
    });
    input.run = [this](const ipc::v1::Batch& batch) {
      batches.push_back(batch);
      ipc::v1::BatchReport report;
      report.set_outcome(v1::OUTCOME_COMPLETED);
      for (int i = 0; i < batch.actions_size(); ++i) report.add_steps();
      return report;
    };
  }

  v1::Window& AddWindow(uint64_t id) {
    WindowFacts& added = *facts.add_windows();
    added.set_alpha(1);
    added.set_shareable(true);
    added.set_on_screen(true);
    v1::Window& window = *added.mutable_window();
    window.set_id(id);
    window.set_pid(7);
    window.set_app("Editor");
    window.set_title("Notes");
    *window.mutable_bounds() = DesktopRect{100, 100, 400, 300}.ToProto();
    return window;
  }
  v1::Window& window() { return *facts.mutable_windows(0)->mutable_window(); }
  Services services() { return {capture, input}; }
  // The calls to both services since it was last asked.
  std::vector<std::string> TakeCalls() {
    std::vector<std::string> calls = capture.TakeCalls();
    std::ranges::move(input.TakeCalls(), std::back_inserter(calls));
    return calls;
  }

  FakeLink capture;
  FakeLink input;
  ipc::v1::DesktopFacts facts;
  // The window's image, and its reference too.
  std::string pixels = "first picture";
  // What the app has received.
  std::vector<ipc::v1::Batch> batches;

 private:
  void Tell(const std::string& known, auto& response) const {
    if (known == facts.DebugString()) return;
    *response.mutable_facts() = facts;
    response.mutable_facts()->set_digest(facts.DebugString());
  }

  absl::Status Capture(const ipc::v1::CaptureRequest& request,
                       ipc::v1::CaptureResponse& response) const {
    const WindowList list = FilterWindows(facts);
    const WindowFacts* live = list.Find(request.target().window());
    if (live == nullptr) return absl::NotFoundError("the window is gone");
    Tell(request.known_facts(), response);
    const v1::Rect& bounds = live->window().bounds();
    *response.mutable_target()->mutable_window() = live->window();
    *response.mutable_frame()->mutable_bounds() = bounds;
    response.mutable_frame()->set_scale(1);
    response.mutable_image()->set_width(static_cast<int>(bounds.width()));
    response.mutable_image()->set_height(static_cast<int>(bounds.height()));
    if (request.known_image_tag() != pixels) response.mutable_image()->set_data(pixels);
    response.set_image_tag(pixels);
    response.set_reference(pixels);
    return absl::OkStatus();
  }
};

}  // namespace backseat
