#pragma once

#include <wayland_protocols.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/wayland/channel.h"

// Wayland's messages, read and written by the tables that wayland-scanner generates.
namespace backseat::proxy {

using wayland::SharedFd;

struct Object;
struct Backlog;

// What the proxy knows of an object. Each interface has at most one kind of this.
struct State {
  Object* object = nullptr;
};

// An object of the protocol. The app and the compositor know it by different ids, and one of them
// may not know it at all: its id there is then 0.
struct Object : std::enable_shared_from_this<Object> {
  Object(const wl_interface& its_type, uint32_t its_version)
      : type(&its_type), version(its_version) {}

  template <typename T>
  T& As() {
    if (!state) {
      state = std::make_shared<T>();
      state->object = this;
    }
    return static_cast<T&>(*state);
  }

  const wl_interface* type;
  uint32_t version;
  uint32_t app_id = 0;
  uint32_t real_id = 0;
  // Until its destructor.
  bool alive = true;
  std::shared_ptr<State> state;
  // While this lasts, requests about the object wait there.
  std::weak_ptr<Backlog> backlog;
};

using ObjectPtr = std::shared_ptr<Object>;

// Refers to the state of an object, and is null once that is destroyed.
template <typename T>
class Ref {
 public:
  Ref() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): it stands for the pointer.
  Ref(T* state) {
    if (state != nullptr) object_ = state->object->weak_from_this();
  }

  T* get() const {
    const ObjectPtr object = object_.lock();
    return object && object->alive ? &object->As<T>() : nullptr;
  }
  T* operator->() const { return get(); }
  explicit operator bool() const { return get() != nullptr; }

 private:
  std::weak_ptr<Object> object_;
};

// Those that live, of a list that forgets the others.
template <typename T>
std::vector<T*> Living(std::vector<Ref<T>>& list) {
  std::erase_if(list, [](const Ref<T>& one) { return !one; });
  std::vector<T*> living(list.size());
  std::ranges::transform(list, living.begin(), &Ref<T>::get);
  return living;
}

// One argument. The message's signature says which field counts.
struct Arg {
  // NOLINTBEGIN(google-explicit-constructor): a call lists its arguments as they are.
  Arg() = default;
  Arg(uint32_t value) : word(value) {}
  Arg(int32_t value) : word(static_cast<uint32_t>(value)) {}
  Arg(std::string value) : word(1), text(std::move(value)) {}
  Arg(ObjectPtr value) : object(std::move(value)) {}
  Arg(const State* value)
      : object(value != nullptr ? value->object->shared_from_this() : nullptr) {}
  Arg(SharedFd value) : file(std::move(value)) {}
  // NOLINTEND(google-explicit-constructor)

  int32_t integer() const { return static_cast<int32_t>(word); }
  double fixed() const { return wl_fixed_to_double(integer()); }
  template <typename T>
  T* As() const {
    return object && object->alive ? &object->As<T>() : nullptr;
  }

  // A number or an object's id. For a string, 0 if it is null.
  uint32_t word = 0;
  // A string or an array.
  std::string text;
  ObjectPtr object;
  SharedFd file;
};

using Args = std::vector<Arg>;

struct Parameter {
  // A letter of the signature.
  char kind = 0;
  bool nullable = false;
  const wl_interface* type = nullptr;
};

std::span<const wl_message> MessagesOf(const wl_interface& type, bool requests);
std::vector<Parameter> ParametersOf(const wl_message& message);
// The first version of its interface that has it.
uint32_t VersionOf(const wl_message& message);

struct Header {
  static constexpr size_t kSize = 8;

  uint32_t id = 0;
  uint16_t opcode = 0;
  // With the header.
  uint16_t size = 0;
};

// Takes the files from `channel`, and leaves objects as their ids. Absent if `body` is malformed.
std::optional<Args> Decode(const wl_message& message, std::string_view body,
                           wayland::Channel& channel);
// Objects are given by their ids.
void Encode(uint32_t id, uint16_t opcode, const wl_message& message, const Args& args,
            wayland::Channel& channel);

// An array of 32-bit words.
std::string ToArray(const std::vector<uint32_t>& words);
std::vector<uint32_t> FromArray(const std::string& array);

}  // namespace backseat::proxy
