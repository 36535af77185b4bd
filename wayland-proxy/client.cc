#include "wayland-proxy/client.h"

#include <cmath>
#include <ranges>

#include "common/wayland/places.h"
#include "wayland-proxy/relay/globals.h"

namespace backseat::proxy {
namespace {

// Longer than the gaps between the keys of someone who types.
constexpr Duration kIdleAfter = std::chrono::seconds(1);
// An app may open a window long after the input that asked for it, as at the end of an export.
constexpr Duration kDrivenFor = std::chrono::hours(1);
// How long an app goes on believing that it has the focus: as long as a lease lasts by default, but
// not while the person's window pays for it.
constexpr Duration kFocusedFor = std::chrono::minutes(5);
constexpr Duration kFocusedBesidePerson = std::chrono::seconds(2);
// Until the keyboard has entered the app's next window, if it is going to.
constexpr Duration kAwayAfter = std::chrono::milliseconds(100);
// How long after their last key or click an app may yet copy for the person.
constexpr Duration kSlowestCopy = std::chrono::seconds(4);
// Longer texts would not fit in a message.
constexpr size_t kLongestText = 1000;

// The scales of fractional scaling are multiples of 1/120.
double ScaleOf(const std::vector<Placed>& surfaces) {
  const auto area = [](const Placed& placed) {
    return int64_t{placed.box.width} * placed.box.height;
  };
  const int64_t largest = area(std::ranges::max(surfaces, {}, area));
  double density = 1;
  for (const Placed& placed : surfaces) {
    if (2 * area(placed) >= largest) density = std::max(density, placed.surface->Density());
  }
  return std::min(4.0, std::round(density * 120) / 120);
}

}  // namespace

void Clients::Reveal() {
  hidden = false;
  for (const std::shared_ptr<Client>& client : all) client->shell().Reveal();
}

void Clients::RevealIfUnreachable() {
  if (std::ranges::none_of(all, &Client::HasShownWindow)) Reveal();
}

Client::Client(Clients& clients, UniqueFd app, UniqueFd compositor)
    : clients_(clients),
      pid_(wayland::PeerOf(app.get())),
      relay_(clock_, std::move(app), std::move(compositor)),
      relations_(relay_, *this, clients.exported,
                 [this](bool by_agent) { by_agent ? static_cast<void>(Drive()) : Welcome(); }),
      keyboard_(relay_, serials_, shell_, clock_, *this, [this] {
        clipboard_.OfferAgain();
        primary_.OfferAgain();
      }) {
  FilterGlobals(relay_);
  OfferDevices(relay_);
  serials_.Translate(relay_);
}

Selection::Listener Client::CopyListener() {
  return {
      .began =
          [this](uint64_t stamp) { clients_.copy = {stamp, caller_, weak_from_this(), nullptr}; },
      .ended =
          [this](uint64_t stamp, CopyPtr content) {
            if (clients_.copy.stamp != stamp) return;
            clients_.copy.fetcher.reset();
            clients_.copy.content = std::move(content);
          }};
}

uint64_t Client::NewId() {
  clients_.last_number = (clients_.last_number % (wayland::kNumbersPerProxy - 1)) + 1;
  return wayland::WindowId(clients_.proxy, clients_.last_number);
}

// An app's helpers and children have connections of their own. Their windows are taken for the
// doing of whoever last worked in any.
bool Client::WithholdsWindow() {
  clients_.has_had_window = true;
  if (IsDriven()) return true;
  Instant by_agent = Instant::min();
  Instant by_person = Instant::min();
  for (const std::shared_ptr<Client>& other : clients_.all) {
    if (other->driven_)
      by_agent = std::max(by_agent, other->IsVisited() ? clock_.Now() : other->driven_at_);
    by_person = std::max(by_person, other->person_at_);
  }
  return by_agent > by_person && Drive();
}

bool Client::HasShownWindow() { return std::ranges::any_of(shell_.Windows(), &Window::shown); }

void Client::OnPerson() {
  person_at_ = clock_.Now();
  left_at_.reset();
  Welcome();
}

void Client::Welcome() {
  for (const std::shared_ptr<Client>& client : clients_.all) {
    // The person cannot go to a window that is withheld, so it comes along with those of its kin.
    const bool comes_along =
        client->pid_ == pid_ || (!client->IsVisited() && !client->HasShownWindow());
    if (client.get() != this && !comes_along) continue;
    if (client->driven_) clients_.listener.person_came(*client);
    client->EndDriving();
    client->shell_.Reveal();
  }
  if (clients_.hidden) clients_.Reveal();
}

void Client::OnPersonLeft() {
  left_at_ = clock_.Now();
  OnChanged();
}

bool Client::Drive() {
  for (const std::shared_ptr<Client>& client : clients_.all) {
    if (client->pid_ != pid_) continue;
    if (client->keyboard_.person_holds() || client->pointer_.person_holds() ||
        clock_.Now() < client->person_at_ + kIdleAfter) {
      return false;
    }
  }
  SetDriven(true);
  driven_at_ = clock_.Now();
  return true;
}

void Client::SetDriven(bool driven) {
  driven_ = driven;
  for (Selection* selection : {&clipboard_, &primary_})
    selection->SetDriven(driven, person_at_ + kSlowestCopy);
}

void Client::EndDriving() {
  pointer_.HandBack();
  keyboard_.HandBack();
  SetDriven(false);
}

bool Client::BeginVisit(const std::string& caller) {
  if (!Drive()) return false;
  caller_ = caller;
  ++visits_;
  return true;
}

void Client::EndVisit() {
  --visits_;
  driven_at_ = clock_.Now();
}

void Client::Play(Window* window, const v1::Event& event) {
  switch (event.kind_case()) {
    case v1::Event::kMove:
      if (window != nullptr && driven_) pointer_.Move(*window, Box::From(event.move()).origin());
      break;
    case v1::Event::kButtonDown:
      pointer_.Press(event.button_down());
      break;
    case v1::Event::kButtonUp:
      pointer_.Release(event.button_up());
      break;
    case v1::Event::kWheel:
      pointer_.Turn(event.wheel());
      break;
    case v1::Event::kKeyDown:
      keyboard_.Press(event.key_down());
      break;
    case v1::Event::kKeyUp:
      keyboard_.Release(event.key_up());
      break;
    case v1::Event::kModifiers:
      keyboard_.SetModifiers(event.modifiers());
      break;
    case v1::Event::kKeymap:
      keyboard_.SetKeymap(event.keymap());
      break;
    case v1::Event::kText:
      keyboard_.text().Commit(event.text().substr(0, kLongestText));
      break;
    case v1::Event::KIND_NOT_SET:
      break;
  }
}

void Client::Offer(const CopyPtr& copy, const std::function<void(v1::Failure)>& done) {
  // What was only selected is kept if it can be.
  primary_.SavePersons([=, this](bool /*safe*/) {
    clipboard_.SavePersons([=, this](bool safe) {
      if (!driven_ || !safe) {
        done(driven_ ? v1::FAILURE_UNABLE : v1::FAILURE_PERSON);
        return;
      }
      clipboard_.Put(copy);
      done(v1::FAILURE_UNSPECIFIED);
    });
  });
}

void Client::Watch(Poller& poller) {
  const auto is_due = [&](Instant time) {
    if (time > clock_.Now()) poller.WakeAt(time);
    return time <= clock_.Now();
  };
  if (left_at_ && is_due(*left_at_ + kAwayAfter)) {
    left_at_.reset();
    if (!driven_ && keyboard_.PersonsWindow() == nullptr) shell_.DismissRevealedMenus();
  }
  if (driven_ && visits_ == 0 && !keyboard_.agent_holds() && !pointer_.agent_holds()) {
    const Window* persons = keyboard_.PersonsWindow();
    const bool is_robbed = persons != nullptr && !persons->told_active;
    if (keyboard_.is_agents() && shell_.Menus().empty() &&
        is_due(driven_at_ + (is_robbed ? kFocusedBesidePerson : kFocusedFor))) {
      pointer_.HandBack();
      keyboard_.HandBack();
    }
    if (is_due(driven_at_ + kDrivenFor)) {
      EndDriving();
      if (!clients_.hidden) clients_.RevealIfUnreachable();
    }
  }
  if (clients_.watched || IsDriven() || shell_.HasWithheld()) {
    if (const std::optional<Instant> next = shell_.surfaces().Pump(driven_)) poller.WakeAt(*next);
  }
  pipes_.Watch(poller);
  relay_.Watch(poller);
}

void Client::Describe(v1::Listing& listing) {
  for (Window* window : shell_.Windows()) *listing.add_windows() = Describe(*window);
  if (shell_.IsOpening()) listing.set_is_opening(true);
}

v1::Window Client::Describe(Window& window) {
  const std::vector<Layer> layers = shell_.Layers(window);
  v1::Window facts;
  facts.set_id(window.id);
  facts.set_pid(pid_);
  facts.set_app(window.app);
  facts.set_title(window.title);
  *facts.mutable_bounds() = layers.front().bounds.ToProto();
  *facts.mutable_surface() = layers.front().surface_box.ToProto();
  facts.set_scale(ScaleOf(layers.front().surfaces));
  facts.set_owner_id(window.parent ? window.parent->id : 0);
  const auto first = std::ranges::find_if(clients_.all, [this](const auto& client) {
    return client->pid_ == pid_ && !client->shell_.Windows().empty();
  });
  facts.set_is_guest(first->get() != this);
  facts.set_modal(relations_.IsModal(window));
  facts.set_withheld(window.withheld);
  facts.set_focused(keyboard_.PersonsWindow() == &window);
  facts.set_active(window.told_active);
  for (const Layer& layer : layers | std::views::drop(1) | std::views::reverse) {
    v1::Popup& popup = *facts.add_popups();
    popup.set_id(layer.id);
    *popup.mutable_bounds() = layer.bounds.ToProto();
    *popup.mutable_surface() = layer.surface_box.ToProto();
    popup.set_takes_input(layer.takes_input);
  }
  facts.set_menu_elsewhere(std::ranges::any_of(
      shell_.Menus(), [&](Window* menu) { return menu->shown && menu->Root() != &window; }));
  facts.set_offered_stamp(clipboard_.stamp());
  facts.set_offer_read_at(clipboard_.read_at().time_since_epoch().count());
  facts.set_holds_persons_selection(primary_.HoldsPersons());
  if (const std::optional<Point> point = pointer_.PersonIn(window)) {
    *facts.mutable_pointer() = Box{}.At(*point).ToProto();
  }
  facts.set_presses(window.presses);
  for (const Point point : window.pressed_at) *facts.add_pressed_at() = Box{}.At(point).ToProto();
  return facts;
}

}  // namespace backseat::proxy
