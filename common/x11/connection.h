#pragma once

#include <xcb/xcb.h>

#include <cstdlib>
#include <initializer_list>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"

namespace backseat::x11 {

struct FreeDeleter {
  void operator()(void* memory) const { std::free(memory); }
};

// Owns a reply, an event or an error.
template <typename T>
using Owned = std::unique_ptr<T, FreeDeleter>;

// A connection to the X server that DISPLAY names. Thread-safe.
class Connection {
 public:
  // FAILED_PRECONDITION without a display, or if it lacks X-Resource or one of `extensions`,
  // such as &xcb_shape_id.
  static absl::StatusOr<std::unique_ptr<Connection>> Open(
      std::initializer_list<xcb_extension_t*> extensions = {});

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  xcb_connection_t* get() const { return connection_; }
  const xcb_screen_t& screen() const { return *screen_; }
  xcb_window_t root() const { return screen_->root; }

  // Only the first use of a name costs a round trip.
  xcb_atom_t Atom(const std::string& name) const;

  // Equal for all resources that one X client made.
  uint32_t ClientOf(uint32_t resource) const;

  // Await(xcb_get_geometry_reply, cookie). Null if the request failed, as any about a window may.
  template <typename Reply, typename Cookie>
  Owned<Reply> Await(Reply* (*read)(xcb_connection_t*, Cookie, xcb_generic_error_t**),
                     Cookie cookie) const {
    xcb_generic_error_t* error = nullptr;
    Owned<Reply> reply(read(connection_, cookie, &error));
    std::free(error);
    if (!reply) ExitIfLost();
    return reply;
  }

  // Waits for a request that was made by its _checked function.
  bool Succeeded(xcb_void_cookie_t cookie) const;

  // Returns once the server has handled every earlier request.
  void Sync() const;

  // Nothing can be done without the server, so this logs and exits with 1. The calls above do it.
  void ExitIfLost() const;

 private:
  explicit Connection(xcb_connection_t* connection) : connection_(connection) {}

  xcb_connection_t* connection_;
  const xcb_screen_t* screen_ = nullptr;
  mutable std::mutex mutex_;
  mutable std::map<std::string, xcb_atom_t> atoms_;
};

// While it lives, the server serves this connection alone.
class ServerGrab {
 public:
  explicit ServerGrab(const Connection& x) : x_(x) { xcb_grab_server(x_.get()); }
  ServerGrab(const ServerGrab&) = delete;
  ServerGrab& operator=(const ServerGrab&) = delete;
  ~ServerGrab() {
    xcb_ungrab_server(x_.get());
    xcb_flush(x_.get());
  }

 private:
  const Connection& x_;
};

}  // namespace backseat::x11
