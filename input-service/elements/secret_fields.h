#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>

#include "backseat/ipc/v1/tree.pb.h"
#include "input-service/elements/accessibility.h"

namespace backseat {

// A field that was given a stored secret counts as a password from then on, even if its app shows
// the text, as after a click on an eye. Wherever else its window repeats the secret, that is
// masked. Thread-safe.
class SecretFields final : public Accessibility {
 public:
  // With a file, the fields outlast this process, though their secrets do not.
  SecretFields(std::unique_ptr<Accessibility> apps, std::filesystem::path file);

  void Add(const v1::Window& window, const Facts& field, const std::string& secret);
  bool HasAny(const v1::Window& window);

  absl::StatusOr<std::unique_ptr<AccessibleWindow>> Open(const v1::Window& window,
                                                         Instant deadline) override;
  uint64_t TreeVersion(int pid) override { return apps_->TreeVersion(pid); }
  bool AwaitVersionAfter(int pid, uint64_t version, Instant deadline,
                         const Cancellation& cancellation) override {
    return apps_->AwaitVersionAfter(pid, version, deadline, cancellation);
  }

  struct Field {
    ipc::v1::SecretFields::Field place;
    std::string secret;
  };

 private:
  const std::unique_ptr<Accessibility> apps_;
  const std::filesystem::path file_;
  std::mutex mutex_;
  // The newest first.
  std::deque<Field> fields_;
};

}  // namespace backseat
