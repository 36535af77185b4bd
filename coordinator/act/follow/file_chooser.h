#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backseat/ipc/v1/tree.pb.h"
#include "backseat/v1/action.pb.h"
#include "backseat/v1/desktop.pb.h"
#include "common/model/windows.h"
#include "coordinator/access/refusal.h"

namespace backseat {

// What to do next in a file chooser.
struct ChooserMove {
  std::vector<v1::Action> actions;
  // How many of them give it the path and first ask it to accept that. 0: they only bring up its
  // field.
  int accepts_from = 0;
};

// Absent unless the dialog, which has these elements, is a file chooser.
std::optional<ChooserMove> NextChooserMove(const WindowFacts& dialog,
                                           std::span<const ipc::v1::Node> nodes,
                                           const std::string& path);

// Whether a box over a chooser turns the path down, rather than asks or shows progress.
bool OnlyComplains(std::span<const ipc::v1::Node> box);

// Refuses a batch with choose_file on a desktop that cannot. No capability at all means that the
// input service has yet to answer.
Refusal WhyNoChooser(const v1::ActRequest& request, const std::vector<v1::Capability>& can);

}  // namespace backseat
