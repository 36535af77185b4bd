#include "input-service/linux/thread_states.h"
#include "input-service/wayland/proxy_sink.h"
#include "input-service/wayland/wayland_backend.h"
#include "input-service/x11/toolkit.h"

namespace backseat::wayland {
namespace {

// For a pause in the person's work, before a batch is refused.
constexpr Duration kPatienceForPause = std::chrono::seconds(3);
// An app that takes longer to answer a ping had something to finish first.
constexpr Duration kIdlePingTime = std::chrono::milliseconds(30);
constexpr Duration kPatienceForDrawing = std::chrono::milliseconds(300);
constexpr size_t kQuirksKept = 256;

// The compositor would give real events to whatever it likes.
class NoRealDevices final : public EventSink {
 public:
  std::optional<Halt> Vet(std::span<const Event> /*events*/,
                          const TargetState& /*state*/) override {
    return Halt{v1::REASON_ACTION_UNAVAILABLE,
                "this needs the real pointer and keyboard, which Wayland lends to nobody; use "
                "background delivery within one window, or an element's own actions"};
  }
  void Prepare(const TargetState& /*state*/) override {}
  std::optional<Halt> BeginBurst(std::span<const Event>& burst, const TargetState& state,
                                 const HaltCheck& /*must_halt*/) override {
    return Vet(burst, state);
  }
  void Send(size_t /*index*/) override {}
  void EndBurst() override {}
  AppResponse AwaitApp(Duration /*patience*/, const HaltCheck& /*must_halt*/) override {
    return AppResponse::kCannotTell;
  }
};

class ProxyVisit final : public Visit {
 public:
  ProxyVisit(const ipc::v1::Batch& request, const HaltCheck& must_halt)
      : link_(ProxyOf(request.target().window().id()), Role::kEvents) {
    wire::Request visit;
    visit.set_window(request.target().window().id());
    visit.set_visit(request.clipboard().caller());
    const Instant deadline = SystemClock().Now() + kPatienceForPause;
    do {
      halt_ = HaltFor(&link_, link_.Call(visit));
    } while (halt_ && halt_->reason == v1::REASON_PERSON_ACTIVE && SystemClock().Now() < deadline &&
             !SleepUnlessHalted(kHaltCheckInterval, must_halt));
  }

  std::optional<Halt> WhyEnded() override {
    const std::scoped_lock lock(mutex_);
    if (!halt_ && link_.PersonHasCome()) halt_ = PersonIsThere();
    return halt_;
  }

 private:
  std::mutex mutex_;
  ProxyLink link_;
  std::optional<Halt> halt_;
};

// An app cannot tell the proxy's events from the compositor's, so every toolkit takes them.
ToolkitQuirks QuirksOfNative(int32_t pid) {
  ToolkitQuirks quirks = x11::QuirksOf(x11::ToolkitOfFiles(x11::MappedFiles(pid)));
  quirks.routes = {Route::kProxy, Route::kProxy, Route::kProxy, Route::kProxy};
  quirks.shares_focus = false;
  quirks.asks_for_pointer = false;
  quirks.cuts_characters = false;
  return quirks;
}

class WaylandWindowSystem final : public WindowSystem {
 public:
  WaylandWindowSystem(SharedProxies proxies, std::unique_ptr<WindowSystem> x11)
      : proxies_(std::move(proxies)), x11_(std::move(x11)) {}

  std::optional<TargetState> Look(const ipc::v1::Target& target) override {
    if (target.has_display()) return std::nullopt;
    if (IsOfX11(target.window())) return x11_->Look(target);
    const wire::Listing listing = proxies_->List(ProxyOf(target.window().id()));
    const wire::Window* window = FindListed(listing, target.window());
    if (window == nullptr) return std::nullopt;
    TargetState state{.bounds = ToRect(window->bounds()),
                      .quirks = RememberedQuirks(target.window()),
                      .menu_elsewhere = window->menu_elsewhere()};
    for (const wire::Popup& popup : window->popups()) {
      state.popups.push_back({popup.id(), ToRect(popup.bounds()), popup.takes_input()});
    }
    for (const wire::Window& other : listing.windows()) {
      if (&other == window || other.pid() != window->pid()) continue;
      state.app_windows.push_back(other.id());
      if (other.owner_id() == window->id()) state.dialogs.push_back(other.id());
    }
    if (std::ranges::any_of(listing.windows(), &wire::Window::modal)) {
      const std::vector<WindowFacts> facts = FactsOf(listing);
      const WindowFacts* own = FindWindow(facts, target.window());
      state.blocked = own != nullptr && BlockingDialog(facts, own->window()) != nullptr;
    }
    return state;
  }

  // A proxy lists a window as soon as it is drawn.
  void AwaitNewWindows() override {
    if (x11_) x11_->AwaitNewWindows();
    for (const auto& [proxy, listing] : proxies_->ListAll()) {
      if (listing.is_opening())
        AwaitDrawn(proxy, SystemClock().Now() + kPatienceForDrawing, NeverHalt);
    }
  }

  Rest AwaitRest(const v1::Window& window, Duration patience, const HaltCheck& must_halt) override {
    if (IsOfX11(window)) return x11_->AwaitRest(window, patience, must_halt);
    const Instant deadline = SystemClock().Now() + patience;
    ProxyLink link(ProxyOf(window.id()), Role::kEvents);
    Rest rest = AwaitIdle(window.pid(), Threads::kMain, deadline, must_halt);
    if (rest == Rest::kNever) return rest;
    // An app also sleeps in the middle of its work, while it waits for another process.
    const Instant asked = SystemClock().Now();
    if (Ping(link, window.id(), deadline - asked, must_halt) == AppResponse::kUnresponsive) {
      return Rest::kNever;
    }
    if (SystemClock().Now() - asked > kIdlePingTime) rest = Rest::kAfterWork;
    return std::max(rest, AwaitDrawn(ProxyOf(window.id()), deadline, must_halt));
  }

  uint64_t FocusedWindow() override {
    for (const auto& [proxy, listing] : proxies_->ListAll()) {
      const auto focused = std::ranges::find_if(listing.windows(), &wire::Window::focused);
      if (focused != listing.windows().end()) return focused->id();
    }
    return x11_ ? x11_->FocusedWindow() : 0;
  }

  std::unique_ptr<EventSink> OpenSink(Route route, const ipc::v1::Target& target) override {
    if (route == Route::kForeground) return std::make_unique<NoRealDevices>();
    if (IsOfX11(target.window())) return x11_->OpenSink(route, target);
    return std::make_unique<ProxySink>(target.window());
  }

  std::unique_ptr<Visit> BeginVisit(const ipc::v1::Batch& request,
                                    const HaltCheck& must_halt) override {
    // Foreground delivery is for handing a window to the person.
    if (!IsNative(request.target().window().id()) ||
        request.delivery() == v1::DELIVERY_FOREGROUND) {
      return nullptr;
    }
    return std::make_unique<ProxyVisit>(request, must_halt);
  }

 private:
  bool IsOfX11(const v1::Window& window) const { return x11_ && !IsNative(window.id()); }

  // For the windows and popups that the proxy's apps have just made.
  Rest AwaitDrawn(int32_t proxy, Instant deadline, const HaltCheck& must_halt) {
    return AwaitEndOf([&] { return proxies_->List(proxy).is_opening(); }, deadline, must_halt);
  }

  ToolkitQuirks RememberedQuirks(const v1::Window& window) {
    const std::pair key(window.pid(), window.process_generation());
    const std::scoped_lock lock(mutex_);
    if (const auto known = quirks_.find(key); known != quirks_.end()) return known->second;
    if (quirks_.size() >= kQuirksKept) quirks_.clear();
    return quirks_[key] = QuirksOfNative(window.pid());
  }

  const SharedProxies proxies_;
  const std::unique_ptr<WindowSystem> x11_;
  std::mutex mutex_;
  std::map<std::pair<int32_t, uint64_t>, ToolkitQuirks> quirks_;
};

}  // namespace

std::unique_ptr<WindowSystem> MakeWindowSystem(SharedProxies proxies,
                                               std::unique_ptr<WindowSystem> x11) {
  return std::make_unique<WaylandWindowSystem>(std::move(proxies), std::move(x11));
}

}  // namespace backseat::wayland
