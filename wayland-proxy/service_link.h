#pragma once

#include <map>
#include <set>

#include "common/wayland/places.h"
#include "wayland-proxy/client.h"

namespace backseat::proxy {

// One connection of the capture or the input service. It answers only the requests of its role.
class ServiceLink {
 public:
  ServiceLink(Clients& clients, wayland::Role role, UniqueFd socket);
  ServiceLink(const ServiceLink&) = delete;
  ServiceLink& operator=(const ServiceLink&) = delete;
  // Ends its visit, and lets up what it holds.
  ~ServiceLink();

  void Watch(Poller& poller);
  bool closed() const { return channel_->closed(); }
  wayland::Role role() const { return role_; }

  // As Clients::Listener.
  void OnPainted(uint64_t layer, const Box& area);
  void OnChanged();
  void OnPersonCame(const Client& client);

 private:
  // Absent: the reply comes later.
  using Outcome = std::optional<v1::Failure>;

  void Handle(const v1::Request& request);
  Outcome AnswerCapture(const v1::Request& request);
  Outcome AnswerInput(const v1::Request& request);
  Outcome Command(const v1::Request& request, const std::shared_ptr<Client>& client,
                  Window& window);
  v1::Failure Read(uint64_t id, const v1::Read& read);
  void Play(Window* window, const v1::Events& events);
  void List(v1::Listing& listing);
  std::function<void(v1::Failure)> ReplyLater(uint64_t number) const;

  Clients& clients_;
  const wayland::Role role_;
  // Late replies hold it weakly.
  const std::shared_ptr<wayland::Channel> channel_;

  SharedFd doorbell_;
  bool has_rung_ = false;
  std::map<uint64_t, Box> paints_;

  std::weak_ptr<Client> visited_;
  std::weak_ptr<Client> played_;
  std::set<uint32_t> buttons_;
  std::set<uint32_t> keys_;
  std::optional<uint64_t> awaits_copy_;
};

}  // namespace backseat::proxy
