#include "common/x11/property.h"

#include <algorithm>
#include <utility>

#include "common/base/utf8.h"

namespace backseat::x11 {

Property::Property(const Connection& x, xcb_window_t window, xcb_atom_t name, uint32_t max_bytes)
    : x_(x),
      pending_(xcb_get_property(x.get(), 0, window, name, XCB_ATOM_ANY, 0, (max_bytes + 3) / 4)) {}

Property::Property(Property&& other) noexcept
    : x_(other.x_),
      pending_(std::exchange(other.pending_, std::nullopt)),
      reply_(std::move(other.reply_)) {}

Property::~Property() {
  if (pending_) xcb_discard_reply(x_.get(), pending_->sequence);
}

const xcb_get_property_reply_t* Property::Reply() const {
  if (pending_) reply_ = x_.Await(xcb_get_property_reply, *pending_);
  pending_.reset();
  return reply_.get();
}

xcb_atom_t Property::type() const {
  return Reply() != nullptr ? reply_->type : xcb_atom_t{XCB_ATOM_NONE};
}

absl::string_view Property::bytes() const {
  if (Reply() == nullptr || reply_->format != 8) return {};
  return {static_cast<const char*>(xcb_get_property_value(reply_.get())), reply_->value_len};
}

std::string Property::Text() const {
  if (type() != XCB_ATOM_STRING && type() != x_.Atom("COMPOUND_TEXT")) return ToValidUtf8(bytes());
  std::u32string characters;
  for (const char byte : bytes()) characters.push_back(static_cast<unsigned char>(byte));
  return EncodeUtf8(characters);
}

std::span<const uint32_t> Property::values() const {
  if (Reply() == nullptr || reply_->format != 32) return {};
  return {static_cast<const uint32_t*>(xcb_get_property_value(reply_.get())), reply_->value_len};
}

bool Property::Contains(uint32_t value) const {
  return std::ranges::find(values(), value) != values().end();
}

}  // namespace backseat::x11
