#include "common/x11/connection.h"

#include <xcb/res.h>
#include <xcb/xcbext.h>

#include <vector>

#include "absl/strings/str_cat.h"
#include "spdlog/spdlog.h"

namespace backseat::x11 {

absl::StatusOr<std::unique_ptr<Connection>> Connection::Open(
    std::initializer_list<xcb_extension_t*> extensions) {
  const char* display = std::getenv("DISPLAY");  // NOLINT(concurrency-mt-unsafe): never set here.
  if (display == nullptr || *display == '\0') {
    return absl::FailedPreconditionError(
        "DISPLAY is not set; set it to an X display, or run `backseat serve --headless`");
  }
  int screen_number = 0;
  std::unique_ptr<Connection> x(new Connection(xcb_connect(display, &screen_number)));
  if (xcb_connection_has_error(x->get()) != 0) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot open the X display ", display,
                     "; check DISPLAY and XAUTHORITY, or run `backseat serve --headless`"));
  }
  xcb_screen_iterator_t screens = xcb_setup_roots_iterator(xcb_get_setup(x->get()));
  for (int i = 0; i < screen_number; ++i) xcb_screen_next(&screens);
  x->screen_ = screens.data;

  std::vector<xcb_extension_t*> needed(extensions);
  needed.push_back(&xcb_res_id);
  for (xcb_extension_t* extension : needed) xcb_prefetch_extension_data(x->get(), extension);
  for (xcb_extension_t* extension : needed) {
    const xcb_query_extension_reply_t* data = xcb_get_extension_data(x->get(), extension);
    if (data == nullptr || data->present == 0) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the X display ", display, " lacks the ", extension->name,
          " extension; enable it in the X server, or run `backseat serve --headless`"));
    }
  }
  return x;
}

Connection::~Connection() { xcb_disconnect(connection_); }

xcb_atom_t Connection::Atom(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = atoms_.find(name); known != atoms_.end()) return known->second;
  const auto reply =
      Await(xcb_intern_atom_reply,
            xcb_intern_atom(connection_, 0, static_cast<uint16_t>(name.size()), name.data()));
  if (!reply) return XCB_ATOM_NONE;
  return atoms_[name] = reply->atom;
}

uint32_t Connection::ClientOf(uint32_t resource) const {
  return resource & ~xcb_get_setup(connection_)->resource_id_mask;
}

bool Connection::Succeeded(xcb_void_cookie_t cookie) const {
  const Owned<xcb_generic_error_t> error(xcb_request_check(connection_, cookie));
  ExitIfLost();
  return !error;
}

void Connection::Sync() const {
  Await(xcb_get_input_focus_reply, xcb_get_input_focus(connection_));
}

void Connection::ExitIfLost() const {
  if (xcb_connection_has_error(connection_) == 0) return;
  spdlog::error("lost the connection to the X server");
  spdlog::default_logger()->flush();
  std::_Exit(1);
}

}  // namespace backseat::x11
