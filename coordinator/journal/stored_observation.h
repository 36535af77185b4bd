#pragma once

#include <memory>
#include <string>

#include "backseat/v1/observation.pb.h"

namespace backseat {

// Bytes that are stored in a file named by their digest.
struct Content {
  std::string bytes;
  std::string sha256;
};

// An observation, split into what the journal keeps and what retention removes.
struct StoredObservation {
  // Without image data, elements, focus, tree text or diff.
  v1::Observation outline;
  // Observations of a window that stands still share it. Never null.
  std::shared_ptr<const Content> image = std::make_shared<const Content>();
  // TreeBytes of its elements.
  Content tree;
};

}  // namespace backseat
