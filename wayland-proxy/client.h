#pragma once

#include <list>
#include <memory>

#include "wayland-proxy/scene/relations.h"
#include "wayland-proxy/seat/keyboard.h"
#include "wayland-proxy/seat/pointer.h"

namespace backseat::proxy {

class Client;

// What the connections behind one proxy have in common.
struct Clients {
  // What the services are to hear.
  struct Listener {
    std::function<void(uint64_t layer, const Box& area)> painted = [](uint64_t, const Box&) {};
    std::function<void()> changed = [] {};
    std::function<void(const Client&)> person_came = [](const Client&) {};
  };

  // The last copy that an agent's input has made. Its content is null if it could not be had.
  struct AgentsCopy {
    uint64_t stamp = 0;
    std::string author;
    // Null once that is so, or it is in.
    std::weak_ptr<Client> fetcher;
    CopyPtr content;
  };

  Clients(const Clock& its_clock, int32_t its_proxy) : clock(its_clock), proxy(its_proxy) {}

  // Gives the compositor every window that is withheld.
  void Reveal();
  // The same if the person has no window to go to.
  void RevealIfUnreachable();

  const Clock& clock;
  const int32_t proxy;
  Listener listener;
  // Every window is withheld, until someone asks for the app.
  bool hidden = false;
  // A capture service is there, so no window may stop drawing.
  bool watched = false;
  bool has_had_window = false;
  uint64_t last_number = 0;
  Relations::Exported exported;
  AgentsCopy copy;
  std::list<std::shared_ptr<Client>> all;
};

// One connection of an app, and whose it is at the moment.
//
// From an agent's first visit the app is *driven*: what it opens is withheld, and its clipboard is
// the agent's. That ends when the person comes to it, who always wins.
class Client final : public std::enable_shared_from_this<Client>,
                     private Shell::Host,
                     private PersonListener {
 public:
  Client(Clients& clients, UniqueFd app, UniqueFd compositor);

  // Does what is due, and says what to wait for.
  void Watch(Poller& poller);
  void Describe(v1::Listing& listing);

  // False while the person is at work in the app.
  bool BeginVisit(const std::string& caller);
  void EndVisit();
  // False as above.
  bool Drive();
  bool IsDriven() const override { return driven_ || clients_.hidden; }
  bool IsVisited() const override { return visits_ > 0 && driven_; }
  // Gives the app back, and leaves withheld what is.
  void EndDriving();

  void Play(Window* window, const v1::Event& event);
  // `done` hears why not.
  void Offer(const CopyPtr& copy, const std::function<void(v1::Failure)>& done);

  bool HasShownWindow();
  Relay& relay() { return relay_; }
  Shell& shell() { return shell_; }
  Keyboard& keyboard() { return keyboard_; }

 private:
  uint64_t NewId() override;
  bool WithholdsWindow() override;
  void OnPainted(uint64_t layer, const Box& area) override {
    clients_.listener.painted(layer, area);
  }
  void OnChanged() override { clients_.listener.changed(); }
  void OnPerson() override;
  void OnPersonLeft() override;

  void SetDriven(bool driven);
  void Welcome();
  Selection::Listener CopyListener();
  v1::Window Describe(Window& window);

  Clients& clients_;
  const Clock& clock_ = clients_.clock;
  const int32_t pid_;
  bool driven_ = false;
  int visits_ = 0;
  std::string caller_;
  Instant driven_at_;
  Instant person_at_ = Instant::min();
  std::optional<Instant> left_at_;

  Relay relay_;
  Serials serials_;
  Pipes pipes_{relay_, clock_};
  Shell shell_{relay_, serials_, clock_, *this};
  Relations relations_;
  Selection clipboard_{Selection::kClipboard, relay_, serials_, pipes_, clock_, CopyListener()};
  Selection primary_{Selection::kPrimary, relay_, serials_, pipes_, clock_};
  Keyboard keyboard_;
  Pointer pointer_{relay_, serials_, shell_, clipboard_, clock_, *this};
};

}  // namespace backseat::proxy
