#include "input-service/wayland/proxies.h"

namespace backseat::wayland {

std::optional<wire::Reply> Proxies::Call(int32_t proxy, wire::Request request) {
  std::unique_lock lock(mutex_);
  std::shared_ptr<Shared>& known = links_[proxy];
  if (!known) known = std::make_shared<Shared>(proxy);
  const std::shared_ptr<Shared> shared = known;
  lock.unlock();

  const std::scoped_lock calling(shared->mutex);
  std::optional<wire::Reply> reply = shared->link.Call(std::move(request));
  if (!shared->link.closed()) return reply;
  lock.lock();
  links_.erase(proxy);
  reply.emplace().set_failure(wire::FAILURE_GONE);
  return reply;
}

wire::Listing Proxies::List(int32_t proxy) {
  const std::optional<wire::Reply> reply = Call(proxy, About(0, &wire::Request::mutable_list));
  const std::scoped_lock lock(mutex_);
  const auto known = links_.find(proxy);
  if (known == links_.end()) return reply.value_or(wire::Reply()).listing();
  if (reply) known->second->listing = reply->listing();
  known->second->listing.set_is_opening(reply && reply->listing().is_opening());
  return known->second->listing;
}

std::map<int32_t, wire::Listing> Proxies::ListAll() {
  const std::set<int32_t> present = ListProxies(Role::kEvents);
  std::map<int32_t, wire::Listing> listings;
  for (const int32_t proxy : present) listings[proxy] = List(proxy);
  const std::scoped_lock lock(mutex_);
  std::erase_if(links_, [&](const auto& entry) { return !present.contains(entry.first); });
  return listings;
}

std::optional<wire::Window> Proxies::Find(uint64_t window) {
  const wire::Listing listing = List(ProxyOf(window));
  const auto found = std::ranges::find(listing.windows(), window, &wire::Window::id);
  return found == listing.windows().end() ? std::nullopt : std::optional(*found);
}

std::optional<wire::Reply> AskApp(ProxyLink& link, wire::Request request, Duration patience,
                                  const HaltCheck& must_halt) {
  const Instant deadline = SystemClock().Now() + patience;
  const uint64_t number = link.Send(std::move(request));
  while (true) {
    const Instant until = std::min(deadline, SystemClock().Now() + kHaltCheckInterval);
    std::optional<wire::Reply> reply = link.Await(number, until);
    if (reply || link.closed() || until == deadline || must_halt()) return reply;
  }
}

Halt PersonIsThere() {
  return {v1::REASON_PERSON_ACTIVE,
          "the person is at work in this app, and has its one keyboard and pointer; observe again, "
          "and go on once they pause or leave it"};
}

std::optional<Halt> HaltFor(const ProxyLink* link, const std::optional<wire::Reply>& reply,
                            const char* if_unable) {
  if (!reply && (link == nullptr || !link->closed())) {
    return Halt{v1::REASON_APP_UNRESPONSIVE,
                "the app's Wayland proxy is stopped; let it go on, or restart the app"};
  }
  switch (reply ? reply->failure() : wire::FAILURE_GONE) {
    case wire::FAILURE_UNSPECIFIED:
      return std::nullopt;
    case wire::FAILURE_GONE:
      return Halt{v1::REASON_WINDOW_GONE, "the window has closed; list the windows again"};
    case wire::FAILURE_PERSON:
      return PersonIsThere();
    case wire::FAILURE_UNABLE:
      return Halt{v1::REASON_ACTION_UNAVAILABLE, if_unable};
    default:
      return Halt{v1::REASON_ACTION_UNAVAILABLE,
                  "the app's Wayland proxy is of an earlier release; restart the app"};
  }
}

}  // namespace backseat::wayland
