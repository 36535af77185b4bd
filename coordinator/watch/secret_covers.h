#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "coordinator/windows/services.h"

namespace backseat {

// Where pictures are painted over: the fields that stored secrets were typed into. Thread-safe.
class SecretCovers {
 public:
  explicit SecretCovers(ServiceLink& input) : input_(input) {}

  // Notes the windows that the input service has kept in that file.
  void Recall(const std::filesystem::path& file);
  // Call it before the keys are sent.
  void Note(const v1::Window& window);

  // In desktop coordinates. It reads a tree only for a window that was noted.
  std::vector<v1::Rect> In(const ipc::v1::Target& target, const WindowList& list);

  // ABORTED in place of a frame while its target shows a secret in the clear, as frames are not
  // painted over.
  absl::StatusOr<ipc::v1::NextFrameResponse> Sift(const ipc::v1::Target& target,
                                                  absl::StatusOr<ipc::v1::NextFrameResponse> next);

 private:
  struct Noted {
    v1::Window window;
    // As last read, for when the app does not answer.
    std::vector<v1::Rect> covers;
    Instant typed_at;
    // When it last showed one in the clear.
    std::optional<Instant> shown_at;
  };

  // Of the noted windows that are `wanted` and in the target, as they are now.
  std::vector<Noted> Read(const ipc::v1::Target& target,
                          const std::function<const v1::Window*(const Noted&)>& wanted);

  ServiceLink& input_;
  std::mutex mutex_;
  std::vector<Noted> noted_;
};

}  // namespace backseat
