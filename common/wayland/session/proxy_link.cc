#include "common/wayland/session/proxy_link.h"

#include <poll.h>

#include "common/base/utf8.h"
#include "common/linux/proc.h"
#include "common/os/files.h"

namespace backseat::wayland {
namespace {

// Nothing else tells that a dialog of Chromium's is a file chooser, since that has no tree.
constexpr std::array kChooserTitles{"Open File", "Open Files", "Save File", "Select Folder",
                                    "Select Folder to Upload"};

UniqueFd ConnectToProxy(int32_t proxy, Role role) {
  absl::StatusOr<UniqueFd> socket = ConnectTo(ServiceSocket(proxy, role));
  if (absl::IsNotFound(socket.status())) RemoveSockets(proxy);
  return socket.ok() ? *std::move(socket) : UniqueFd();
}

}  // namespace

ProxyLink::ProxyLink(int32_t proxy, Role role)
    : channel_(ConnectToProxy(proxy, role), 2 * kLargestMessage) {}

std::optional<wire::Reply> ProxyLink::Call(wire::Request request, const SharedFd& file) {
  if (unanswered_ && !Await(*unanswered_, Instant())) return std::nullopt;
  unanswered_ = Send(std::move(request), file);
  return Await(*unanswered_, SystemClock().Now() + kPatienceForProxy);
}

uint64_t ProxyLink::Send(wire::Request request, const SharedFd& file) {
  request.set_number(++last_number_);
  channel_.Send(request, file);
  return last_number_;
}

std::optional<wire::Reply> ProxyLink::Await(uint64_t number, Instant deadline) {
  for (wire::Reply reply;;) {
    while (channel_.Take(reply)) {
      if (reply.number() == unanswered_) unanswered_.reset();
      person_has_come_ |= reply.number() == 0;
      if (reply.number() == number) return reply;
    }
    pollfd ready{fd(), static_cast<int16_t>(POLLIN | (channel_.queued() > 0 ? POLLOUT : 0)), 0};
    if (closed() || poll(&ready, 1, PollTimeout(deadline)) == 0) return std::nullopt;
    channel_.Flush();
    channel_.Receive();
  }
}

std::set<int32_t> ListProxies(Role role) {
  std::set<int32_t> proxies;
  for (const auto& file :
       ListFolder(ProxyFolder()).value_or(std::vector<std::filesystem::path>())) {
    if (const std::optional<int32_t> proxy = ProxyAt(file, role)) proxies.insert(*proxy);
  }
  return proxies;
}

const wire::Window* FindListed(const wire::Listing& listing, const v1::Window& identity) {
  const auto found = std::ranges::find(listing.windows(), identity.id(), &wire::Window::id);
  const bool is_it = found != listing.windows().end() && found->pid() == identity.pid() &&
                     StartTicks(identity.pid()) == identity.process_generation();
  return is_it ? &*found : nullptr;
}

std::vector<WindowFacts> FactsOf(const wire::Listing& listing) {
  std::vector<WindowFacts> all;
  for (const wire::Window& listed : listing.windows()) {
    WindowFacts facts;
    facts.set_alpha(1);
    facts.set_shareable(true);
    facts.set_on_screen(true);
    facts.set_app_id(listed.pid());
    v1::Window& window = *facts.mutable_window();
    window.set_pid(listed.pid());
    window.set_process_generation(StartTicks(listed.pid()));
    window.set_executable(ExecutableOf(listed.pid()));
    window.set_app(listed.app().empty()
                       ? std::filesystem::path(window.executable()).filename().string()
                       : ToValidUtf8(listed.app()));
    for (const wire::Popup& popup : listed.popups()) {
      WindowFacts& above = all.emplace_back(facts);
      above.set_layer(WindowFacts::LAYER_POPUP);
      above.mutable_window()->set_id(popup.id());
      above.mutable_window()->set_owner_id(listed.id());
      *above.mutable_window()->mutable_bounds() = ToRect(popup.bounds()).ToProto();
    }
    window.set_id(listed.id());
    window.set_title(ToValidUtf8(listed.title()));
    *window.mutable_bounds() = ToRect(listed.bounds()).ToProto();
    window.set_owner_id(listed.owner_id());
    window.set_modal(listed.modal());
    window.set_withheld(listed.withheld());
    facts.set_dialog(listed.owner_id() != 0 || listed.modal());
    facts.set_chooses_file(listed.is_guest() &&
                           std::ranges::count(kChooserTitles, listed.title()) > 0);
    all.push_back(std::move(facts));
  }
  return all;
}

}  // namespace backseat::wayland
