#include "common/macos/permission_probe.h"

#include <iostream>

#include "common/os/main_loop.h"

namespace backseat::macos {

std::optional<int> AnswerPermissionProbe(const std::vector<std::string>& words,
                                         const std::function<bool(bool ask)>& is_granted) {
  if (words.size() != 3 || words[1] != "--permission") return std::nullopt;
  return RunBesideMainLoop([&] {
    std::cout << (is_granted(words[2] == "ask") ? "granted\n" : "missing\n") << std::flush;
    return 0;
  });
}

}  // namespace backseat::macos
