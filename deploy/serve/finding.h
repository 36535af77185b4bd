#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace backseat::cli {

enum class Health : uint8_t { kOk, kNote, kProblem };

// One line of `backseat doctor`. Unless all is well, the message names the cure.
struct Finding {
  std::string subject;
  Health health;
  std::string message;
};

// Checks the desktop that the environment names. Each platform's folder implements this.
std::vector<Finding> ExamineDesktop();

}  // namespace backseat::cli
