#include "wayland-proxy/service_link.h"

#include <sys/eventfd.h>

#include <ranges>

namespace backseat::proxy {
namespace {

// A burst takes well under a millisecond, unless the input service is stopped.
constexpr Duration kLongestBurst = std::chrono::milliseconds(100);
constexpr size_t kMostPaintsKept = 4096;
constexpr int kLongestReadEdge = 16384;

std::pair<std::shared_ptr<Client>, Window*> FindWindow(const Clients& clients, uint64_t id) {
  for (const std::shared_ptr<Client>& client : clients.all) {
    for (Window* window : client->shell().Windows()) {
      if (window->id == id) return {client, window};
    }
  }
  return {};
}

std::optional<Layer> FindLayer(const Clients& clients, uint64_t id) {
  for (const std::shared_ptr<Client>& client : clients.all) {
    for (Window* window : client->shell().Windows()) {
      for (Layer& layer : client->shell().Layers(*window)) {
        if (layer.id == id) return std::move(layer);
      }
    }
  }
  return std::nullopt;
}

v1::Reply ReplyTo(uint64_t number, v1::Failure failure) {
  v1::Reply reply;
  reply.set_number(number);
  reply.set_failure(failure);
  return reply;
}

v1::Failure Unless(bool done, v1::Failure failure) {
  return done ? v1::FAILURE_UNSPECIFIED : failure;
}

}  // namespace

ServiceLink::ServiceLink(Clients& clients, wayland::Role role, UniqueFd socket)
    : clients_(clients),
      role_(role),
      channel_(
          std::make_shared<wayland::Channel>(std::move(socket), 2 * wayland::kLargestMessage)) {}

ServiceLink::~ServiceLink() {
  if (const std::shared_ptr<Client> client = played_.lock()) {
    v1::Events releases;
    for (const uint32_t button : buttons_) releases.add_events()->set_button_up(button);
    for (const uint32_t key : keys_) releases.add_events()->set_key_up(key);
    if (!keys_.empty()) releases.add_events()->set_modifiers(0);
    Play(nullptr, releases);
  }
  if (const std::shared_ptr<Client> client = visited_.lock()) client->EndVisit();
}

void ServiceLink::Watch(Poller& poller) {
  if (awaits_copy_ && clients_.copy.fetcher.expired()) {
    const CopyPtr& content = clients_.copy.content;
    v1::Reply reply = ReplyTo(*awaits_copy_, Unless(content != nullptr, v1::FAILURE_UNABLE));
    if (content) *reply.mutable_copy() = *content;
    channel_->Send(reply);
    awaits_copy_.reset();
  }
  poller.Add(*channel_, /*reads=*/true, [this] {
    channel_->Receive();
    for (v1::Request request; channel_->Take(request);) Handle(request);
  });
}

void ServiceLink::Handle(const v1::Request& request) {
  v1::Reply reply = ReplyTo(request.number(), v1::FAILURE_UNSPECIFIED);
  if (request.has_list()) {
    List(*reply.mutable_listing());
  } else {
    const Outcome outcome =
        role_ == wayland::Role::kPixels ? AnswerCapture(request) : AnswerInput(request);
    if (!outcome) return;
    reply.set_failure(*outcome);
  }
  channel_->Send(reply);
}

std::function<void(v1::Failure)> ServiceLink::ReplyLater(uint64_t number) const {
  return [number, link = std::weak_ptr(channel_)](v1::Failure failure) {
    if (const auto channel = link.lock()) channel->Send(ReplyTo(number, failure));
  };
}

void ServiceLink::List(v1::Listing& listing) {
  for (const std::shared_ptr<Client>& client : clients_.all) client->Describe(listing);
  std::ranges::sort(*listing.mutable_windows(), std::greater(), &v1::Window::id);
  for (const auto& [layer, area] : std::exchange(paints_, {})) {
    (*listing.mutable_paints())[layer] = area.ToProto();
  }
  has_rung_ = false;
  if (role_ == wayland::Role::kPixels) return;
  listing.set_copy_stamp(clients_.copy.stamp);
  listing.set_copy_author(clients_.copy.author);
}

void ServiceLink::OnPainted(uint64_t layer, const Box& area) {
  if (!doorbell_) return;
  paints_[layer] = paints_[layer] | area;
  if (paints_.size() > kMostPaintsKept) channel_->Close();
  OnChanged();
}

void ServiceLink::OnChanged() {
  if (doorbell_ && !std::exchange(has_rung_, true)) eventfd_write(doorbell_->get(), 1);
}

void ServiceLink::OnPersonCame(const Client& client) {
  const bool loses_holds = played_.lock().get() == &client && !(buttons_.empty() && keys_.empty());
  if (visited_.lock().get() == &client || loses_holds)
    channel_->Send(ReplyTo(0, v1::FAILURE_PERSON));
}

ServiceLink::Outcome ServiceLink::AnswerCapture(const v1::Request& request) {
  if (request.has_read()) return Read(request.window(), request.read());
  if (!request.has_watch()) return v1::FAILURE_REFUSED;
  doorbell_ = channel_->TakeFd();
  return Unless(doorbell_ != nullptr, v1::FAILURE_REFUSED);
}

v1::Failure ServiceLink::Read(uint64_t id, const v1::Read& read) {
  const SharedFd file = channel_->TakeFd();
  const Box area = Box::From(read.area());
  if (!file || area.empty() || std::max(area.width, area.height) > kLongestReadEdge ||
      !(read.scale() >= 1 && read.scale() <= 4)) {
    return v1::FAILURE_REFUSED;
  }
  std::optional<Layer> layer = FindLayer(clients_, id);
  if (!layer) return v1::FAILURE_GONE;
  if (layer->bounds != Box::From(read.bounds())) return v1::FAILURE_CHANGED;
  const auto memory =
      wayland::SharedMemory::MapSealed(file->get(), size_t{4} * area.width * area.height);
  if (!memory) return v1::FAILURE_REFUSED;
  for (Placed& placed : layer->surfaces) {
    placed.box = placed.box.At(placed.box.origin() - layer->bounds.origin());
  }
  Draw(layer->surfaces, read.scale(), area, read.background(),
       reinterpret_cast<uint32_t*>(memory->data()));
  return v1::FAILURE_UNSPECIFIED;
}

ServiceLink::Outcome ServiceLink::AnswerInput(const v1::Request& request) {
  if (request.has_watch() || request.has_read()) return v1::FAILURE_REFUSED;
  if (request.has_take_copy()) {
    awaits_copy_ = request.number();
    return std::nullopt;
  }
  const auto [client, window] = FindWindow(clients_, request.window());
  // What is down must come up even when its window has gone.
  if (request.has_play()) {
    Play(window, request.play());
    return v1::FAILURE_UNSPECIFIED;
  }
  if (!client) return v1::FAILURE_GONE;
  const Outcome outcome = Command(request, client, *window);
  client->relay().Flush();
  return outcome;
}

ServiceLink::Outcome ServiceLink::Command(const v1::Request& request,
                                          const std::shared_ptr<Client>& client, Window& window) {
  switch (request.kind_case()) {
    case v1::Request::kVisit:
      if (!visited_.expired()) return v1::FAILURE_REFUSED;
      if (!client->BeginVisit(request.visit())) return v1::FAILURE_PERSON;
      visited_ = client;
      break;
    case v1::Request::kFocus:
      if (!client->IsVisited()) return v1::FAILURE_PERSON;
      client->keyboard().Focus(window, request.focus());
      break;
    case v1::Request::kBeginBurst:
      if (!client->IsVisited()) return v1::FAILURE_PERSON;
      if (request.begin_burst().needs_text_input() && !client->keyboard().text().IsEnabled()) {
        return v1::FAILURE_UNABLE;
      }
      played_ = client;
      client->relay().HoldEvents(clients_.clock.Now() + kLongestBurst);
      break;
    case v1::Request::kPing:
      client->shell().Ping(window,
                           std::bind_front(ReplyLater(request.number()), v1::FAILURE_UNSPECIFIED));
      return std::nullopt;
    case v1::Request::kOffer:
      client->Offer(std::make_shared<v1::Copy>(request.offer()), ReplyLater(request.number()));
      return std::nullopt;
    case v1::Request::kClose:
      if (!client->Drive()) return v1::FAILURE_PERSON;
      client->shell().Close(window);
      break;
    case v1::Request::kResize:
      return Unless(client->shell().Resize(window, Box::From(request.resize())),
                    v1::FAILURE_UNABLE);
    case v1::Request::kShow:
      clients_.Reveal();
      break;
    case v1::Request::kWithhold:
      return Unless(client->Drive(), v1::FAILURE_PERSON);
    default:
      return v1::FAILURE_REFUSED;
  }
  return v1::FAILURE_UNSPECIFIED;
}

void ServiceLink::Play(Window* window, const v1::Events& events) {
  const std::shared_ptr<Client> client = played_.lock();
  if (!client) return;
  if (window != nullptr && std::ranges::count(client->shell().Windows(), window) == 0)
    window = nullptr;
  for (const v1::Event& event : events.events()) {
    client->Play(window, event);
    if (event.has_button_down()) buttons_.insert(event.button_down());
    if (event.has_button_up()) buttons_.erase(event.button_up());
    if (event.has_key_down()) keys_.insert(event.key_down());
    if (event.has_key_up()) keys_.erase(event.key_up());
  }
  client->relay().HoldEvents({});
  client->relay().Flush();
}

}  // namespace backseat::proxy
