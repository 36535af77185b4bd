// Plays the app, the compositor and the input service at once. Most messages are well-formed, so
// that they get past the parser; some are any bytes.

#include <fuzzer/FuzzedDataProvider.h>

#include <csignal>

#include "tests/fuzz/fuzzer.h"
#include "wayland-proxy/mock_peers.h"

namespace backseat::proxy {
namespace {

constexpr int kMostSteps = 200;

// Any object, or mostly one of that interface.
uint32_t PickObject(FuzzedDataProvider& data, const MockPeer& peer, const wl_interface* wanted) {
  std::vector<uint32_t> ids;
  for (const auto& [id, type] : peer.types()) {
    if (wanted == nullptr || type == wanted) ids.push_back(id);
  }
  const auto index = data.ConsumeIntegralInRange<size_t>(0, ids.size());
  return index < ids.size() ? ids[ids.size() - 1 - index] : 0;
}

void SaySomething(FuzzedDataProvider& data, MockSession& session, bool as_app) {
  MockPeer& peer = as_app ? *session.app : *session.compositor;
  const uint32_t id = PickObject(data, peer, nullptr);
  if (id == 0) return;
  const std::span<const wl_message> messages = MessagesOf(*peer.types().at(id), as_app);
  if (messages.empty()) return;
  const wl_message& message = messages[data.ConsumeIntegralInRange<size_t>(0, messages.size() - 1)];
  Args args;
  for (const Parameter& parameter : ParametersOf(message)) {
    if (parameter.kind == 'o') {
      args.emplace_back(PickObject(data, peer, parameter.type));
    } else if (parameter.kind == 'h') {
      args.emplace_back(session.pool->file());
    } else if (parameter.kind == 's' || parameter.kind == 'a') {
      args.emplace_back(data.ConsumeRandomLengthString(24));
    } else {
      const auto small = data.ConsumeIntegral<int8_t>();
      args.emplace_back(small == -128 ? data.ConsumeIntegral<int32_t>() : int32_t{small});
    }
  }
  peer.Say(id, message.name, std::move(args));
}

void AskSomething(FuzzedDataProvider& data, MockSession& session, wayland::Channel& service) {
  v1::Request request;
  request.ParseFromString(data.ConsumeRandomLengthString(48));
  request.set_window(wayland::WindowId(1, data.ConsumeIntegralInRange(1, 4)));
  const SharedFd file = request.has_read() ? session.pool->file() : nullptr;
  session.Call(service, request, file);
}

}  // namespace
}  // namespace backseat::proxy

void backseat::Fuzz(const std::string& bytes) {
  using namespace proxy;
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  FuzzedDataProvider data(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  MockSession session;
  wayland::Channel capture = session.Connect(wayland::Role::kPixels);
  wayland::Channel input = session.Connect(wayland::Role::kEvents);
  session.OpenWindow();
  proxy::v1::Request visit;
  visit.set_window(wayland::WindowId(1, 1));
  visit.set_visit("agent");
  if (data.ConsumeBool()) session.Call(input, visit);

  for (int step = 0; step < kMostSteps && data.remaining_bytes() > 0; ++step) {
    const int kind = data.ConsumeIntegralInRange(0, 15);
    if (kind < 10) SaySomething(data, session, /*as_app=*/kind < 8);
    if (kind == 10) AskSomething(data, session, input);
    if (kind == 11) AskSomething(data, session, capture);
    if (kind == 12)
      session.clock.Advance(std::chrono::milliseconds(data.ConsumeIntegral<uint16_t>()));
    if (kind == 13) session.OpenWindow();
    if (kind == 14) session.Show(session.app->Newest(wl_surface_interface), 20, 20);
    if (kind == 15) session.app->channel().Queue(data.ConsumeRandomLengthString(64));
    session.app->channel().Flush();
    session.Settle();
    session.app->Forget();
    session.compositor->Forget();
  }
  // Whatever has happened, the proxy still answers.
  wayland::Channel late = session.Connect(wayland::Role::kPixels);
  proxy::v1::Request list;
  list.mutable_list();
  Require(session.Call(late, list).has_value());
}
