#pragma once

#include <span>

#include "coordinator/leases/lease.h"

namespace backseat {

// A numbered tree, and where its window and its image lay.
struct PlacedTree {
  std::span<const ipc::v1::Node> nodes;
  DesktopPoint window_origin;
  v1::CaptureFrame frame;
};

// `after` must have been numbered from `before`, because ids are what is compared.
v1::TreeDiff DiffTrees(const PlacedTree& before, const PlacedTree& after);

}  // namespace backseat
