#pragma once

#include <sys/eventfd.h>
#include <sys/socket.h>

#include <cstring>
#include <map>

#include "common/base/fake_clock.h"
#include "wayland-proxy/proxy.h"
#include "wayland-proxy/relay/globals.h"

// For tests and the fuzzer: a proxy between a scripted app, a scripted compositor, and services.
namespace backseat::proxy {

// One end of a Wayland connection. It knows objects by their ids.
class MockPeer {
 public:
  struct Heard {
    uint32_t id = 0;
    // Such as "wl_surface.commit".
    std::string name;
    Args args;
  };

  MockPeer(UniqueFd socket, bool is_app) : channel_(std::move(socket), 1 << 24), is_app_(is_app) {}

  // Objects are given by their ids. Returns the id of a new one, for which the argument is 0.
  uint32_t Say(uint32_t id, std::string_view name, Args args = {}) {
    const std::span<const wl_message> messages = MessagesOf(*types_.at(id), is_app_);
    const auto message =
        std::ranges::find_if(messages, [&](auto& one) { return one.name == name; });
    const uint32_t made = Note(*message, args, /*numbers=*/true);
    Encode(id, static_cast<uint16_t>(message - messages.begin()), *message, args, channel_);
    channel_.Flush();
    return made;
  }

  void Listen() {
    while (channel_.Receive()) {
    }
    for (Header header; channel_.input().size() >= Header::kSize; channel_.Consume(header.size)) {
      std::memcpy(&header, channel_.input().data(), Header::kSize);
      if (channel_.input().size() < header.size || !types_.contains(header.id)) return;
      const wl_interface& type = *types_.at(header.id);
      const wl_message& message = MessagesOf(type, !is_app_)[header.opcode];
      const std::string_view body =
          channel_.input().substr(Header::kSize, header.size - Header::kSize);
      Args args = Decode(message, body, channel_).value();
      Note(message, args, /*numbers=*/false);
      heard_.push_back({header.id, absl::StrCat(type.name, ".", message.name), std::move(args)});
    }
  }

  std::vector<Heard> All(std::string_view name) const {
    std::vector<Heard> found;
    std::ranges::copy_if(heard_, std::back_inserter(found),
                         [&](auto& one) { return one.name == name; });
    return found;
  }
  Heard Last(std::string_view name) const { return All(name).at(All(name).size() - 1); }
  size_t Count(std::string_view name) const { return All(name).size(); }
  void Forget() { heard_.clear(); }

  // The newest of that interface, or 0.
  uint32_t Newest(const wl_interface& type) const {
    return newest_.contains(&type) ? newest_.at(&type) : 0;
  }
  const std::map<uint32_t, const wl_interface*>& types() const { return types_; }
  wayland::Channel& channel() { return channel_; }

 private:
  uint32_t Note(const wl_message& message, Args& args, bool numbers) {
    uint32_t made = 0;
    size_t index = 0;
    for (const Parameter& parameter : ParametersOf(message)) {
      Arg& arg = args.at(index++);
      if (parameter.kind != 'n') continue;
      made = arg.word = numbers ? next_id_++ : arg.word;
      const Global* global = parameter.type == nullptr ? FindGlobal(args[1].text) : nullptr;
      types_[made] = global != nullptr ? global->type : parameter.type;
      if (types_[made] == nullptr) types_[made] = &wl_callback_interface;
      newest_[types_[made]] = made;
    }
    return made;
  }

  wayland::Channel channel_;
  const bool is_app_;
  uint32_t next_id_ = is_app_ ? 2 : 0xff000000;
  std::map<uint32_t, const wl_interface*> types_{{1, &wl_display_interface}};
  std::map<const wl_interface*, uint32_t> newest_;
  std::vector<Heard> heard_;
};

// The app has bound every global, and has a pointer and a keyboard.
class MockSession {
 public:
  static constexpr int kEdge = 64;

  MockSession() {
    UniqueFd of_app;
    UniqueFd of_compositor;
    app = std::make_unique<MockPeer>(Pair(of_app), /*is_app=*/true);
    compositor = std::make_unique<MockPeer>(Pair(of_compositor), /*is_app=*/false);
    proxy.AddClient(std::move(of_app), std::move(of_compositor));
    const uint32_t registry = app->Say(1, "get_registry", {0});
    Settle();
    uint32_t name = 0;
    for (const Global& global : KnownGlobals()) {
      const std::string type = global.type->name;
      compositor->Say(compositor->Newest(wl_registry_interface), "global", {++name, type, 99});
      app->Say(registry, "bind", {name, type, global.Version(), 0});
    }
    app->Say(app->Newest(wl_seat_interface), "get_pointer", {0});
    app->Say(app->Newest(wl_seat_interface), "get_keyboard", {0});
    app->Say(app->Newest(wl_shm_interface), "create_pool", {0, pool->file(), 4 * kEdge * kEdge});
    Settle();
  }

  // Until all that was said has been heard.
  void Settle() {
    for (int round = 0; round < 3; ++round) {
      Poller poller;
      proxy.Watch(poller);
      poller.WakeAt(Instant());
      poller.Run();
    }
    app->Listen();
    compositor->Listen();
  }

  wayland::Channel Connect(wayland::Role role) {
    UniqueFd of_proxy;
    wayland::Channel channel(Pair(of_proxy), wayland::kLargestMessage);
    proxy.AddService(role, std::move(of_proxy));
    return channel;
  }

  // Absent if the reply is not there yet.
  std::optional<v1::Reply> Call(wayland::Channel& service, const v1::Request& request,
                                const SharedFd& file = nullptr) {
    service.Send(request, file);
    Settle();
    service.Receive();
    v1::Reply reply;
    return service.Take(reply) ? std::optional(reply) : std::nullopt;
  }

  // Attaches the pool's first `width` by `height` pixels, and commits.
  uint32_t Show(uint32_t surface, int width = kEdge, int height = kEdge) {
    const uint32_t buffer =
        app->Say(app->Newest(wl_shm_pool_interface), "create_buffer",
                 {0, 0, width, height, 4 * kEdge, uint32_t{WL_SHM_FORMAT_XRGB8888}});
    app->Say(surface, "attach", {buffer, 0, 0});
    app->Say(surface, "commit");
    Settle();
    return buffer;
  }

  uint32_t NewSurface() const {
    return app->Say(app->Newest(wl_compositor_interface), "create_surface", {0});
  }

  // Returns its surface.
  uint32_t OpenWindow() {
    const uint32_t surface = NewSurface();
    const uint32_t xdg =
        app->Say(app->Newest(xdg_wm_base_interface), "get_xdg_surface", {0, surface});
    app->Say(app->Say(xdg, "get_toplevel", {0}), "set_title", {std::string("Title")});
    app->Say(surface, "commit");
    Show(surface);
    return surface;
  }

  uint32_t* pixels() const { return reinterpret_cast<uint32_t*>(pool->data()); }

  FakeClock clock;
  Proxy proxy{clock, /*id=*/1, /*hidden=*/false};
  std::unique_ptr<MockPeer> app;
  std::unique_ptr<MockPeer> compositor;
  const std::unique_ptr<wayland::SharedMemory> pool =
      wayland::SharedMemory::Create(4 * kEdge * kEdge);

 private:
  static UniqueFd Pair(UniqueFd& other) {
    std::array<int, 2> ends{};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends.data());
    other = UniqueFd(ends[1]);
    return UniqueFd(ends[0]);
  }
};

}  // namespace backseat::proxy
