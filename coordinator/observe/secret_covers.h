#pragma once

#include <mutex>
#include <vector>

#include "coordinator/windows/services.h"

namespace backseat {

// Where pictures are painted over: the fields that stored secrets were typed into. Thread-safe.
class SecretCovers {
 public:
  explicit SecretCovers(ServiceLink& input) : input_(input) {}

  // Call it before the keys are sent.
  void Note(const v1::Window& window);

  // In desktop coordinates. It reads a tree only for a window that was noted.
  std::vector<v1::Rect> In(const ipc::v1::Target& target, const WindowList& list);

 private:
  struct Noted {
    v1::Window window;
    // As last read, for when the app does not answer.
    std::vector<v1::Rect> covers;
  };

  ServiceLink& input_;
  std::mutex mutex_;
  std::vector<Noted> noted_;
};

}  // namespace backseat
