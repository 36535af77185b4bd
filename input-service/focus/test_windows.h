#pragma once

#include "common/model/windows.h"

namespace backseat {

// For tests.
inline WindowFacts Shown(uint64_t id, uint64_t app, uint64_t owner = 0,
                         WindowFacts::Layer layer = WindowFacts::LAYER_UNSPECIFIED) {
  WindowFacts facts;
  facts.mutable_window()->set_id(id);
  facts.mutable_window()->set_owner_id(owner);
  facts.set_app_id(app);
  facts.set_layer(layer);
  facts.set_on_screen(true);
  return facts;
}

}  // namespace backseat
