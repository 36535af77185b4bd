#include "wayland-proxy/proxy.h"

namespace backseat::proxy {
namespace {

constexpr size_t kMostClients = 256;
constexpr size_t kMostServices = 256;
// Longer than a server takes to start again.
constexpr Duration kServerGoneAfter = std::chrono::seconds(10);

}  // namespace

Proxy::Proxy(const Clock& clock, int32_t id, bool hidden) : clients_(clock, id) {
  clients_.hidden = hidden;
  clients_.listener = {.painted =
                           [this](uint64_t layer, const Box& area) {
                             for (ServiceLink& service : services_) service.OnPainted(layer, area);
                           },
                       .changed =
                           [this] {
                             for (ServiceLink& service : services_) service.OnChanged();
                           },
                       .person_came =
                           [this](const Client& client) {
                             for (ServiceLink& service : services_) service.OnPersonCame(client);
                           }};
}

bool Proxy::AddClient(UniqueFd app, UniqueFd compositor) {
  if (clients_.all.size() >= kMostClients) return false;
  clients_.all.push_back(std::make_shared<Client>(clients_, std::move(app), std::move(compositor)));
  return true;
}

bool Proxy::AddService(wayland::Role role, UniqueFd socket) {
  if (services_.size() >= kMostServices) return false;
  services_.emplace_back(clients_, role, std::move(socket));
  return true;
}

void Proxy::Watch(Poller& poller) {
  std::list<ServiceLink> ended;
  for (auto it = services_.begin(); it != services_.end();) {
    if (const auto service = it++; service->closed()) ended.splice(ended.end(), services_, service);
  }
  ended.clear();
  if (clients_.all.remove_if([](const auto& client) { return client->relay().closed(); }) > 0) {
    clients_.listener.changed();
  }
  WatchForServer(poller);
  // The apps first, so that a request sees all that they had drawn before it.
  for (const std::shared_ptr<Client>& client : clients_.all) client->Watch(poller);
  for (ServiceLink& service : services_) service.Watch(poller);
}

// Without a server, nobody could show a window that the person cannot go to.
void Proxy::WatchForServer(Poller& poller) {
  clients_.watched = std::ranges::count(services_, wayland::Role::kPixels, &ServiceLink::role) > 0;
  const Instant now = clients_.clock.Now();
  if (std::exchange(was_served_, !services_.empty())) deserted_at_ = now;
  if (was_served_) deserted_at_.reset();
  if (!deserted_at_) return;
  if (now < *deserted_at_ + kServerGoneAfter) {
    poller.WakeAt(*deserted_at_ + kServerGoneAfter);
    return;
  }
  deserted_at_.reset();
  for (const std::shared_ptr<Client>& client : clients_.all) client->EndDriving();
  clients_.RevealIfUnreachable();
}

}  // namespace backseat::proxy
