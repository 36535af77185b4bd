#pragma once

#include <xcb/xcb.h>

// xcb's XKB header names a field with a keyword of C++.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wkeyword-macro"
#endif
#define explicit explicit_field  // NOLINT(readability-identifier-naming)
#ifdef __clang__
#pragma clang diagnostic pop
#endif
#include <xcb/xkb.h>  // IWYU pragma: export
#undef explicit
