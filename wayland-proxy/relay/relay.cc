#include "wayland-proxy/relay/relay.h"

#include <absl/strings/str_cat.h>

#include <cstring>
#include <span>

#include "wayland-proxy/relay/globals.h"

namespace backseat::proxy {
namespace {

constexpr uint32_t kFirstServerId = 0xff000000;
constexpr size_t kMostObjects = 65536;
constexpr size_t kLongestBacklog = 256;
// libwayland sends nothing longer.
constexpr size_t kLongestMessage = 4096;
// About a quarter of an hour of a mouse's moves, for an app that has stopped reading.
constexpr size_t kMostQueued = size_t{32} << 20U;
// Past this, the app waits for the compositor, as it would without us.
constexpr size_t kMostAhead = size_t{256} << 10U;

const wl_message& Named(const wl_interface& type, bool is_request, std::string_view name) {
  for (const wl_message& message : MessagesOf(type, is_request)) {
    if (message.name == name) return message;
  }
  throw std::logic_error(absl::StrCat(type.name, " has no message ", std::string(name)));
}

// The tables do not mark destructors, but in each protocol that is relayed they have these names.
bool IsDestructor(const wl_message& request) {
  const std::string_view name = request.name;
  return name == "destroy" || name == "release";
}

struct OwnCallback : State {
  std::function<void()> done;
};

}  // namespace

uint32_t Relay::Side::Add(const ObjectPtr& object) {
  const uint32_t id = freed.empty() ? next_id++ : freed.extract(freed.begin()).value();
  objects[id] = object;
  return id;
}

void Relay::Side::Remove(uint32_t id) {
  if (objects.erase(id) > 0 && id >= first_id && id < next_id) freed.insert(id);
}

ObjectPtr Relay::Side::Find(uint32_t id) const {
  const auto found = objects.find(id);
  return found == objects.end() ? nullptr : found->second;
}

Relay::Relay(const Clock& clock, UniqueFd app, UniqueFd compositor)
    : clock_(clock),
      app_(std::move(app), kMostQueued),
      real_(std::move(compositor), kMostQueued),
      app_side_{kFirstServerId},
      real_side_{1} {
  display_->app_id = display_->real_id = real_side_.Add(display_);
  app_side_.objects[display_->app_id] = display_;
  OnEvent(wl_display_interface, "delete_id", [this](Call& call) {
    call.dropped = true;
    if (const ObjectPtr object = real_side_.Find(call[0].word)) {
      real_side_.Remove(std::exchange(object->real_id, 0));
      Retire(*object);
    }
  });
  OnEvent(wl_callback_interface, "done", [](Call& call) {
    if (const auto done = std::exchange(call.Self<OwnCallback>().done, nullptr)) done();
  });
  OnEvent(wl_display_interface, "error", [this](Call& call) {
    if (!call[0].object || call[0].object->app_id == 0) call[0].object = display_;
  });
}

void Relay::OnRequest(const wl_interface& type, std::string_view name, Hook hook) {
  hooks_[&Named(type, true, name)].push_back(std::move(hook));
}

void Relay::OnEvent(const wl_interface& type, std::string_view name, Hook hook) {
  hooks_[&Named(type, false, name)].push_back(std::move(hook));
}

void Relay::Ask(Object& object, std::string_view name, Args args) {
  const wl_message& message = Named(*object.type, true, name);
  Send(true, object, message, std::move(args));
  if (IsDestructor(message) && object.app_id == 0) object.alive = false;
}

void Relay::Tell(Object& object, std::string_view name, Args args) {
  Send(false, object, Named(*object.type, false, name), std::move(args));
}

void Relay::Send(bool is_request, Object& object, const wl_message& message, Args args) {
  const auto id_of = [&](Object& one) -> uint32_t& {
    return is_request ? one.real_id : one.app_id;
  };
  if (!object.alive || id_of(object) == 0 || VersionOf(message) > object.version) return;
  const std::vector<Parameter> parameters = ParametersOf(message);
  for (size_t i = 0; i < parameters.size(); ++i) {
    Arg& arg = args.at(i);
    if (parameters[i].kind == 'n' && !arg.object->alive) return;
    if (parameters[i].kind != 'o') continue;
    arg.word = arg.object && arg.object->alive ? id_of(*arg.object) : 0;
    if (arg.word == 0 && !parameters[i].nullable) return;
  }
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].kind != 'n') continue;
    Arg& arg = args.at(i);
    arg.word = id_of(*arg.object) = (is_request ? real_side_ : app_side_).Add(arg.object);
  }
  const auto opcode = &message - MessagesOf(*object.type, is_request).data();
  Encode(id_of(object), static_cast<uint16_t>(opcode), message, args, is_request ? real_ : app_);
}

ObjectPtr Relay::Callback(std::function<void()> done) {
  auto callback = std::make_shared<Object>(wl_callback_interface, 1);
  callback->As<OwnCallback>().done = std::move(done);
  return callback;
}

void Relay::Retire(Object& object) {
  const ObjectPtr kept = object.shared_from_this();
  const uint32_t id = std::exchange(object.app_id, 0);
  object.alive = false;
  object.state.reset();
  if (id != 0 && id < kFirstServerId) Tell(*display_, "delete_id", {id});
  app_side_.Remove(id);
}

ObjectPtr Relay::TakeOver(Object& object) {
  const ObjectPtr kept = object.shared_from_this();
  auto own = std::make_shared<Object>(*object.type, object.version);
  own->real_id = std::exchange(object.real_id, 0);
  if (own->real_id != 0) real_side_.objects[own->real_id] = own;
  return own;
}

void Relay::Fail(const std::string& why) {
  Tell(*display_, "error",
       {display_, uint32_t{WL_DISPLAY_ERROR_INVALID_METHOD}, "backseat-proxy: " + why});
  app_.Flush();
  app_.Close();
}

void Relay::Watch(Poller& poller) {
  const bool held = clock_.Now() < held_until_;
  if (held) poller.WakeAt(held_until_);
  poller.Add(real_, !held, [this] { ReadEvents(); });
  poller.Add(app_, real_.queued() < kMostAhead, [this] { ReadRequests(); });
}

void Relay::ReadRequests() { Read(app_, /*requests=*/true); }

void Relay::ReadEvents() {
  if (clock_.Now() >= held_until_) Read(real_, /*requests=*/false);
}

void Relay::Flush() {
  real_.Flush();
  app_.Flush();
}

void Relay::Read(wayland::Channel& from, bool requests) {
  from.Receive();
  while (!closed() && from.input().size() >= Header::kSize) {
    Header header;
    std::memcpy(&header, from.input().data(), Header::kSize);
    if (header.size < Header::kSize || header.size > kLongestMessage) {
      Fail("a message has an impossible length");
      return;
    }
    if (from.input().size() < header.size) break;
    const std::string_view body = from.input().substr(Header::kSize, header.size - Header::kSize);
    from.Consume(header.size);
    if (const char* fault = Handle(from, requests, header, body)) {
      Fail(absl::StrCat(requests ? "request " : "event ", header.opcode, " of object ", header.id,
                        " ", fault));
      return;
    }
  }
  Flush();
}

const char* Relay::Handle(wayland::Channel& from, bool is_request, const Header& header,
                          std::string_view body) {
  const ObjectPtr target = (is_request ? app_side_ : real_side_).Find(header.id);
  // A compositor may speak of an object that it has just deleted, and libwayland passes over that.
  if (!target) return is_request ? "is for no known object" : nullptr;
  const std::span<const wl_message> messages = MessagesOf(*target->type, is_request);
  if (header.opcode >= messages.size()) return "is unknown";
  const wl_message& message = messages[header.opcode];
  std::optional<Args> args = Decode(message, body, from);
  if (!args) return "is malformed";
  Call call{*target, *std::move(args)};
  if (const char* fault = Resolve(is_request, message, call)) return fault;
  if (is_request && VersionOf(message) > target->version) return "is of a later version";
  if (!target->alive) return nullptr;

  if (const auto found = hooks_.find(&message); found != hooks_.end()) {
    for (const Hook& hook : found->second) {
      if (!call.dropped && !closed()) hook(call);
    }
  }
  if (!call.dropped && !(is_request && Defer(message, call)))
    Send(is_request, *target, message, std::move(call.args));
  if (is_request && IsDestructor(message)) Retire(*target);
  return nullptr;
}

bool Relay::Defer(const wl_message& message, Call& call) {
  std::shared_ptr<Backlog> backlog = call.backlog ? call.backlog : call.target.backlog.lock();
  for (const Arg& arg : call.args) {
    if (!backlog && arg.object) backlog = arg.object->backlog.lock();
  }
  if (!backlog || IsDestructor(message)) return false;
  bool creates = false;
  size_t index = 0;
  for (const Parameter& parameter : ParametersOf(message)) {
    if (parameter.kind == 'n') call[index].object->backlog = backlog;
    creates |= parameter.kind == 'n';
    ++index;
  }
  std::erase_if(backlog->requests, [&](const Backlog::Request& old) {
    return !old.target->alive ||
           (!creates && old.target.get() == &call.target && old.message == &message);
  });
  backlog->requests.push_back({call.target.shared_from_this(), &message, std::move(call.args)});
  if (backlog->requests.size() > kLongestBacklog) Fail("too much is said of one window");
  return true;
}

void Relay::Replay(Backlog backlog) {
  for (Backlog::Request& request : backlog.requests) {
    Send(/*is_request=*/true, *request.target, *request.message, std::move(request.args));
  }
}

const char* Relay::Resolve(bool is_request, const wl_message& message, Call& call) {
  size_t index = 0;
  for (const Parameter& parameter : ParametersOf(message)) {
    Arg& arg = call[index++];
    if (parameter.kind == 'n') {
      if (const char* fault = Create(is_request, parameter.type, call, arg)) return fault;
    } else if (parameter.kind == 'o') {
      arg.object = (is_request ? app_side_ : real_side_).Find(arg.word);
      if (arg.object && parameter.type != nullptr && arg.object->type != parameter.type) {
        return "names an object of the wrong kind";
      }
      if (is_request && !arg.object && (arg.word != 0 || !parameter.nullable)) {
        return "names no known object";
      }
    }
  }
  return nullptr;
}

const char* Relay::Create(bool is_request, const wl_interface* type, Call& call, Arg& arg) {
  uint32_t version = call.target.version;
  // Only wl_registry.bind leaves the interface to its arguments.
  if (type == nullptr) {
    const Global* global = FindGlobal(call[1].text);
    version = call[2].word;
    if (global == nullptr || version == 0 || version > global->Version()) {
      return "binds what is not on offer";
    }
    type = global->type;
  }
  Side& side = is_request ? app_side_ : real_side_;
  const ObjectPtr earlier = side.Find(arg.word);
  if (arg.word == 0 || (arg.word < kFirstServerId) != is_request || (is_request && earlier)) {
    return "has an id that cannot be new";
  }
  if (side.objects.size() >= kMostObjects) return "makes too many objects";
  // The compositor has read its destructor.
  if (earlier) earlier->real_id = 0;
  arg.object = side.objects[arg.word] = std::make_shared<Object>(*type, version);
  (is_request ? arg.object->app_id : arg.object->real_id) = arg.word;
  return nullptr;
}

}  // namespace backseat::proxy
