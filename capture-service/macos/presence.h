#pragma once

#include "capture-service/backend.h"

namespace backseat::capture {

// Its focus tells apps apart, but not the windows of one.
Presence SensePresenceOnMac();

}  // namespace backseat::capture
