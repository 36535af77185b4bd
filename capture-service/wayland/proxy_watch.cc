#include "capture-service/wayland/proxy_watch.h"

#include <sys/inotify.h>

#include <ranges>

#include "common/base/error_reason.h"
#include "common/base/status_macros.h"
#include "common/os/files.h"

namespace backseat::capture {
namespace {

namespace wire = wayland::wire;
using wayland::ToRect;

constexpr size_t kIdleSegments = 4;
constexpr size_t kSmallestSegment = size_t{256} << 10U;
constexpr int64_t kMostPixels = int64_t{8192} * 8192;

absl::Status Closed(uint64_t window) {
  return absl::NotFoundError(
      absl::StrCat("window ", window, " has closed; list the windows again"));
}

absl::Status Resized() {
  return absl::AbortedError("the window changed its size while it was read; try again");
}

std::string LayoutOf(const wire::Listing& listing) {
  std::string layout;
  for (wire::Window window : listing.windows()) {
    window.clear_pointer();
    window.clear_presses();
    window.clear_pressed_at();
    window.clear_active();
    window.clear_offered_stamp();
    window.clear_offer_read_at();
    window.clear_holds_persons_selection();
    layout += window.SerializeAsString();
  }
  return layout;
}

DesktopPoint CornerOf(const wire::Box& box) { return {1.0 * box.x(), 1.0 * box.y()}; }

}  // namespace

PixelRect ProxyWatch::Picture::whole() const {
  return PixelsUnder(ToRect(bounds), ToRect(bounds), scale);
}

ProxyWatch::ProxyWatch(ChangeListener& listener) : listener_(listener) {}

ProxyWatch::~ProxyWatch() {
  worker_.Dismiss();
  wakeup_.Signal();
}

std::vector<std::shared_ptr<ProxyWatch::Proxy>> ProxyWatch::Proxies() {
  const std::scoped_lock lock(mutex_);
  const std::set<int32_t> present = wayland::ListProxies(wayland::Role::kPixels);
  for (const int32_t id : present) {
    if (proxies_.contains(id)) continue;
    auto proxy = std::make_shared<Proxy>(id);
    if (proxy->link.closed()) continue;
    wire::Request watch;
    watch.mutable_watch();
    proxy->link.Send(watch, proxy->doorbell);
    eventfd_write(proxy->doorbell->get(), 1);
    proxies_[id] = std::move(proxy);
    wakeup_.Signal();
  }
  const auto all = std::views::values(proxies_);
  return {all.begin(), all.end()};
}

std::shared_ptr<ProxyWatch::Proxy> ProxyWatch::Find(uint64_t window) {
  const std::scoped_lock lock(mutex_);
  const auto found = proxies_.find(wayland::ProxyOf(window));
  return found == proxies_.end() ? nullptr : found->second;
}

void ProxyWatch::Refresh(Proxy& proxy) {
  wire::Request list;
  list.mutable_list();
  std::optional<wire::Reply> reply = proxy.link.Call(list);
  // One that is stopped keeps its windows, which cannot be read meanwhile.
  if (!reply && !proxy.link.closed()) {
    if (!std::exchange(proxy.has_missed, true)) wakeup_.Signal();
    return;
  }
  proxy.listing = reply ? std::move(*reply->mutable_listing()) : wire::Listing();

  const bool rearranged = std::exchange(proxy.layout, LayoutOf(proxy.listing)) != proxy.layout;
  if (rearranged) {
    std::map<uint64_t, Picture> pictures;
    for (const wire::Window& window : proxy.listing.windows()) {
      pictures[window.id()] = {window.bounds(), window.scale()};
      for (const wire::Popup& popup : window.popups()) {
        pictures[popup.id()] = {popup.bounds(), window.scale(), /*is_popup=*/true};
      }
    }
    for (const auto& [id, old] : proxy.pictures) {
      if (!pictures.contains(id)) listener_.OnGone({SurfaceId::Kind::kWindow, id});
    }
    proxy.pictures = std::move(pictures);
    proxy.facts = wayland::FactsOf(proxy.listing);
    ++version_;
    listener_.OnLayoutChanged();
  }
  if (std::exchange(proxy.has_missed, false)) {
    for (const auto& [id, picture] : proxy.pictures)
      listener_.OnPainted({SurfaceId::Kind::kWindow, id}, picture.whole(), picture.whole());
  }
  for (const auto& [id, area] : proxy.listing.paints()) {
    const auto picture = proxy.pictures.find(id);
    if (picture == proxy.pictures.end()) continue;
    const PixelRect whole = picture->second.whole();
    // At a fractional scale, a surface may lie a pixel from where its units say.
    const PixelRect painted = PixelsUnder(ToRect(area), {}, picture->second.scale).Grown(1);
    listener_.OnPainted({SurfaceId::Kind::kWindow, id}, whole, painted.Intersection(whole));
  }
}

uint64_t ProxyWatch::CatchUp() {
  for (const std::shared_ptr<Proxy>& proxy : Proxies()) {
    const std::scoped_lock lock(proxy->mutex);
    Refresh(*proxy);
  }
  return version_;
}

void ProxyWatch::Listen(const Worker& worker) {
  const UniqueFd folder(inotify_init1(IN_CLOEXEC | IN_NONBLOCK));
  MakePrivateDirectory(wayland::ProxyFolder()).IgnoreError();
  inotify_add_watch(folder.get(), wayland::ProxyFolder().c_str(), IN_MOVED_TO);
  while (worker.wanted()) {
    const std::vector<std::shared_ptr<Proxy>> proxies = Proxies();
    std::vector<pollfd> files{{wakeup_.fd(), POLLIN, 0}, {folder.get(), POLLIN, 0}};
    for (const std::shared_ptr<Proxy>& proxy : proxies) {
      const std::scoped_lock lock(proxy->mutex);
      // Whoever found it closed may not have told the listener.
      if (proxy->link.closed()) eventfd_write(proxy->doorbell->get(), 1);
      files.push_back({proxy->doorbell->get(), POLLIN, 0});
      files.push_back(
          {proxy->link.fd(), static_cast<int16_t>(proxy->has_missed ? POLLIN : POLLRDHUP), 0});
    }
    poll(files.data(), files.size(), -1);
    wakeup_.Clear();
    for (std::array<char, 4096> events; read(folder.get(), events.data(), events.size()) > 0;) {
    }
    for (size_t i = 0; i < proxies.size(); ++i) {
      if (files[2 + (2 * i)].revents == 0 && files[3 + (2 * i)].revents == 0) continue;
      Proxy& proxy = *proxies[i];
      eventfd_t rings = 0;
      eventfd_read(proxy.doorbell->get(), &rings);
      std::unique_lock lock(proxy.mutex);
      Refresh(proxy);
      if (!proxy.link.closed()) continue;
      lock.unlock();
      const std::scoped_lock forgetting(mutex_);
      std::erase_if(proxies_, [&](const auto& entry) { return entry.second.get() == &proxy; });
    }
  }
}

std::vector<WindowFacts> ProxyWatch::Windows() {
  std::vector<WindowFacts> windows;
  const std::vector<std::shared_ptr<Proxy>> proxies = Proxies();
  for (const std::shared_ptr<Proxy>& proxy : proxies) {
    const std::scoped_lock lock(proxy->mutex);
    windows.insert(windows.begin(), proxy->facts.begin(), proxy->facts.end());
  }
  return windows;
}

Presence ProxyWatch::SensePresence(uint64_t window) {
  Presence presence;
  const std::shared_ptr<Proxy> proxy = Find(window);
  if (!proxy) return presence;
  const std::scoped_lock lock(proxy->mutex);
  for (const wire::Window& listed : proxy->listing.windows()) {
    if (listed.active()) presence.focus = listed.id();
    if (listed.id() != window) continue;
    if (listed.has_pointer()) presence.pointer = CornerOf(listed.pointer());
    presence.presses = listed.presses() - listed.pressed_at_size();
    for (const wire::Box& place : listed.pressed_at()) presence.NotePress(CornerOf(place));
  }
  return presence;
}

absl::StatusOr<Frame> ProxyWatch::Read(const v1::Window& window) {
  Proxies();
  const std::shared_ptr<Proxy> proxy = Find(window.id());
  if (!proxy) return Closed(window.id());
  const std::scoped_lock lock(proxy->mutex);
  Refresh(*proxy);
  const WindowFacts* facts = FindWindow(proxy->facts, window);
  if (facts == nullptr) return Closed(window.id());

  Frame frame;
  *frame.target.mutable_window() = facts->window();
  frame.scale = proxy->pictures.at(window.id()).scale;
  const auto add = [&](uint64_t id, bool is_tooltip) -> absl::Status {
    const Picture& picture = proxy->pictures.at(id);
    ASSIGN_OR_RETURN(Pixels pixels, ReadPixels(*proxy, id, picture.whole()));
    const bool is_above = !frame.layers.empty();
    frame.layers.push_back({{SurfaceId::Kind::kWindow, id},
                            ToRect(picture.bounds),
                            std::move(pixels),
                            /*translucent=*/is_above,
                            /*as_sampled=*/!is_above,
                            is_tooltip});
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(add(window.id(), false));
  for (const wire::Window& listed : proxy->listing.windows()) {
    if (listed.pid() == window.pid()) frame.app_windows.push_back(listed.id());
    if (listed.id() != window.id()) continue;
    for (const wire::Popup& popup : std::views::reverse(listed.popups())) {
      RETURN_IF_ERROR(add(popup.id(), !popup.takes_input()));
    }
  }
  std::ranges::sort(frame.app_windows);
  return frame;
}

absl::StatusOr<Pixels> ProxyWatch::Sample(uint64_t layer, const PixelRect& area) {
  const std::shared_ptr<Proxy> proxy = Find(layer);
  if (!proxy) return Resized();
  const std::scoped_lock lock(proxy->mutex);
  return ReadPixels(*proxy, layer, area);
}

absl::StatusOr<Pixels> ProxyWatch::ReadPixels(Proxy& proxy, uint64_t layer, const PixelRect& area) {
  const auto found = proxy.pictures.find(layer);
  if (found == proxy.pictures.end() || area.empty() || !found->second.whole().Covers(area)) {
    return Resized();
  }
  const int64_t count = int64_t{area.width} * area.height;
  Segment segment = count <= kMostPixels ? Borrow(4 * count) : nullptr;
  if (!segment)
    return absl::ResourceExhaustedError("the window is too large to read; make it smaller");

  wire::Request request;
  request.set_window(layer);
  wire::Read& read = *request.mutable_read();
  *read.mutable_bounds() = found->second.bounds;
  read.set_scale(found->second.scale);
  read.set_background(found->second.is_popup ? 0 : kBackdrop);
  read.mutable_area()->set_x(area.x);
  read.mutable_area()->set_y(area.y);
  read.mutable_area()->set_width(area.width);
  read.mutable_area()->set_height(area.height);
  const std::optional<wire::Reply> reply = proxy.link.Call(request, segment->file());
  if (!reply && !proxy.link.closed()) {
    return WithReason(absl::FailedPreconditionError(
                          "the app's Wayland proxy is stopped; let it go on, or restart the app"),
                      "APP_UNRESPONSIVE");
  }
  if (!reply || reply->failure() != wire::FAILURE_UNSPECIFIED) return Resized();
  auto* first = reinterpret_cast<uint32_t*>(segment->data());
  const auto give_back = [this, lent = segment.release()](uint32_t*) { GiveBack(Segment(lent)); };
  return Pixels({first, give_back}, area.width, area.height, area.width);
}

// New memory costs more than the copy that fills it.
ProxyWatch::Segment ProxyWatch::Borrow(size_t bytes) {
  const size_t size = std::max(bytes, kSmallestSegment);
  std::unique_lock lock(segments_mutex_);
  const auto fitting = std::ranges::find_if(
      idle_, [&](const Segment& one) { return one->size() >= size && one->size() <= 4 * size; });
  if (fitting == idle_.end()) {
    lock.unlock();
    return wayland::SharedMemory::Create(size);
  }
  Segment segment = std::move(*fitting);
  idle_.erase(fitting);
  return segment;
}

void ProxyWatch::GiveBack(Segment segment) {
  const std::scoped_lock lock(segments_mutex_);
  idle_.push_back(std::move(segment));
  if (idle_.size() > kIdleSegments) idle_.erase(idle_.begin());
}

}  // namespace backseat::capture
