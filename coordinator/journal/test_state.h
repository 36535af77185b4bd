#pragma once

#include <filesystem>
#include <optional>

#include "common/base/fake_clock.h"
#include "common/crypto/digest.h"
#include "common/state/journal/journal_audit.h"
#include "coordinator/journal/state.h"

namespace backseat {

// For tests: a state directory of its own, on a clock that stands still.
class TestState {
 public:
  TestState() { Reopen(); }
  ~TestState() { std::filesystem::remove_all(folder); }

  // As after a crash.
  void Reopen() {
    state_.reset();
    state_ = OpenState(folder, {}, {}, clock).value();
  }
  State* operator->() { return &*state_; }
  KeyRing keys() const { return ReadPublicKeys(folder).value(); }

  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("backseat-" + RandomHex(8));
  FakeClock clock;

 private:
  std::optional<State> state_;
};

}  // namespace backseat
