#pragma once

#include <absl/status/statusor.h>
#include <wayland_protocols.h>

#include <list>
#include <memory>
#include <mutex>

#include "backseat/v1/window.pb.h"

namespace backseat::capture {

// The compositor's monitors. Thread-safe.
class Outputs {
 public:
  static absl::StatusOr<std::unique_ptr<Outputs>> Open();
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs();

  // By what the compositor has said so far. Wayland has no main one, so that is the first.
  std::vector<v1::Display> Read();

 private:
  struct Output {
    v1::Display display;
    int longer_edge = 0;
    int whole_scale = 1;
    wl_output* output = nullptr;
    zxdg_output_v1* place = nullptr;
  };

  explicit Outputs(wl_display* display) : display_(display) {}
  static int Dispatch(const void* self, void* target, uint32_t opcode, const wl_message* message,
                      wl_argument* args);
  void Listen(void* object, void* data);
  void OnGlobal(uint32_t name, std::string_view type);
  static void Drop(Output& output);

  std::mutex mutex_;
  wl_display* const display_;
  wl_registry* const registry_ = wl_display_get_registry(display_);
  zxdg_output_manager_v1* places_ = nullptr;
  std::list<Output> outputs_;
};

}  // namespace backseat::capture
