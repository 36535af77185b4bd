#pragma once

#include <utility>

#include "absl/status/status.h"

// Returns the status of `expression` from the enclosing function, unless it is OK.
#define RETURN_IF_ERROR(expression)                                         \
  do {                                                                      \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

// Moves the value of a StatusOr into `target`, or returns its status.
#define ASSIGN_OR_RETURN(target, expression) \
  BACKSEAT_ASSIGN_OR_RETURN(BACKSEAT_JOIN(status_or_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define BACKSEAT_ASSIGN_OR_RETURN(holder, target, expression) \
  auto holder = (expression);                                 \
  if (!holder.ok()) return holder.status();                   \
  target = *std::move(holder)
// NOLINTEND(bugprone-macro-parentheses)
#define BACKSEAT_JOIN(a, b) BACKSEAT_JOIN_EXPANDED(a, b)
#define BACKSEAT_JOIN_EXPANDED(a, b) a##b
