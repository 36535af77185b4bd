#include "input-service/x11/clipboard/selection_owner.h"

#include <vector>

#include "absl/strings/match.h"
#include "common/x11/property.h"
#include "input-service/x11/screen_queries.h"

namespace backseat::x11 {
namespace {

// Under the largest request that every server takes, and whole items of any format.
constexpr size_t kPartBytes = size_t{128} << 10U;
constexpr Duration kTransferPatience = std::chrono::seconds(30);
constexpr const char* kClaimTimeProperty = "_BACKSEAT_CLAIMED";

std::string NameOf(const Connection& x, xcb_window_t window) {
  const Property modern(x, window, "_NET_WM_NAME");
  const Property plain(x, window, XCB_ATOM_WM_NAME);
  return std::string(modern.exists() ? modern.bytes() : plain.bytes());
}

void PutItems(const Connection& x, xcb_window_t to, xcb_atom_t property, xcb_atom_t type,
              const std::vector<uint32_t>& items) {
  xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, to, property, type, 32,
                      static_cast<uint32_t>(items.size()), items.data());
}

// Returns how many bytes that was.
size_t PutPart(const Connection& x, xcb_window_t to, xcb_atom_t property, const SelectionData& data,
               size_t from) {
  const size_t size = std::min(kPartBytes, data.bytes.size() - from);
  xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, to, property, data.type, data.format,
                      static_cast<uint32_t>(size * 8 / data.format), data.bytes.data() + from);
  return size;
}

}  // namespace

xcb_window_t OwnerOf(const Connection& x, xcb_atom_t selection) {
  const auto reply =
      x.Await(xcb_get_selection_owner_reply, xcb_get_selection_owner(x.get(), selection));
  return reply ? reply->owner : XCB_NONE;
}

bool WatchWindow(const Connection& x, xcb_window_t window) {
  const uint32_t events = XCB_EVENT_MASK_STRUCTURE_NOTIFY | XCB_EVENT_MASK_PROPERTY_CHANGE;
  return x.Succeeded(
      xcb_change_window_attributes_checked(x.get(), window, XCB_CW_EVENT_MASK, &events));
}

bool OutlastsLoss(const Connection& x, xcb_window_t owner) {
  return StaysNamedOwner(x, owner) || NameOf(x, owner) == "Chromium clipboard";
}

bool StaysNamedOwner(const Connection& x, xcb_window_t source) {
  return source != XCB_NONE && absl::StartsWith(NameOf(x, source), "Qt Selection Owner");
}

xcb_timestamp_t TimeOfClaim(const Connection& x, xcb_window_t window) {
  return Property(x, window, kClaimTimeProperty).ValueOr(XCB_CURRENT_TIME);
}

SelectionOwner::SelectionOwner(const Connection& x)
    : x_(x), window_(CreateInputWindow(x, XCB_EVENT_MASK_PROPERTY_CHANGE)) {}

bool SelectionOwner::Claim(xcb_timestamp_t time, xcb_window_t source) {
  const xcb_atom_t clipboard = x_.Atom("CLIPBOARD");
  const xcb_window_t named = StaysNamedOwner(x_, source) ? source : window_;
  const uint32_t request = xcb_set_selection_owner(x_.get(), named, clipboard, time).sequence;
  if (named != window_) unheard_.emplace(request, time);
  PutItems(x_, window_, x_.Atom(kClaimTimeProperty), XCB_ATOM_INTEGER, {time});
  if (OwnerOf(x_, clipboard) != named) return false;
  owned_since_ = time;
  return true;
}

bool SelectionOwner::IsOwnClaim(const xcb_generic_event_t& news, xcb_timestamp_t time) {
  return unheard_.erase({news.full_sequence, time}) > 0;
}

void SelectionOwner::Answer(const xcb_selection_request_event_t& request, const Offer& offer) {
  const bool asks_formats = request.target == x_.Atom("TARGETS");
  if (offer.source != XCB_NONE && (asks_formats || !offer.is_withheld)) {
    xcb_selection_request_event_t passed = request;
    passed.owner = offer.source;
    SendEvent(x_, offer.source, passed);
    if (!asks_formats) offer.on_read();
    return;
  }
  const xcb_window_t to = request.requestor;
  // Clients from before ICCCM name no property.
  const xcb_atom_t property = request.property == XCB_ATOM_NONE ? request.target : request.property;
  const bool converted = request.target == x_.Atom("MULTIPLE")
                             ? ConvertEach(to, property, offer)
                             : Convert(to, request.target, property, offer);
  xcb_selection_notify_event_t answer{};
  answer.response_type = XCB_SELECTION_NOTIFY;
  answer.time = request.time;
  answer.requestor = to;
  answer.selection = request.selection;
  answer.target = request.target;
  answer.property = converted ? property : xcb_atom_t{XCB_ATOM_NONE};
  SendEvent(x_, to, answer);
}

bool SelectionOwner::ConvertEach(xcb_window_t to, xcb_atom_t property, const Offer& offer) {
  const Property asked(x_, to, property);
  std::vector<uint32_t> pairs(asked.values().begin(), asked.values().end());
  if (pairs.empty()) return false;
  for (size_t i = 0; i + 1 < pairs.size(); i += 2) {
    if (!Convert(to, pairs[i], pairs[i + 1], offer)) pairs[i + 1] = XCB_ATOM_NONE;
  }
  PutItems(x_, to, property, asked.type(), pairs);
  return true;
}

bool SelectionOwner::Convert(xcb_window_t to, xcb_atom_t target, xcb_atom_t property,
                             const Offer& offer) {
  const SelectionContent& content = offer.content;
  if (content.empty()) return false;
  if (target == x_.Atom("TARGETS")) {
    std::vector<uint32_t> targets{target, x_.Atom("TIMESTAMP"), x_.Atom("MULTIPLE")};
    for (const auto& [offered, data] : content) targets.push_back(offered);
    PutItems(x_, to, property, XCB_ATOM_ATOM, targets);
    return true;
  }
  if (target == x_.Atom("TIMESTAMP")) {
    PutItems(x_, to, property, XCB_ATOM_INTEGER, {owned_since_});
    return true;
  }
  const auto found = content.find(target);
  if (found == content.end() || offer.is_withheld) return false;
  const SelectionData& data = *found->second;
  offer.on_read();
  if (data.bytes.size() <= kPartBytes) {
    PutPart(x_, to, property, data, 0);
    return true;
  }
  WatchWindow(x_, to);
  PutItems(x_, to, property, x_.Atom("INCR"), {static_cast<uint32_t>(data.bytes.size())});
  transfers_[{to, property}] = {found->second, 0, offer.on_read, SystemClock().Now()};
  return true;
}

void SelectionOwner::Continue(const xcb_property_notify_event_t& change) {
  std::erase_if(transfers_, [](const auto& entry) {
    return SystemClock().Now() - entry.second.last_progress > kTransferPatience;
  });
  if (change.state != XCB_PROPERTY_DELETE) return;
  const auto found = transfers_.find({change.window, change.atom});
  if (found == transfers_.end()) return;
  Transfer& transfer = found->second;
  const size_t size = PutPart(x_, change.window, change.atom, *transfer.data, transfer.sent);
  transfer.sent += size;
  transfer.last_progress = SystemClock().Now();
  transfer.on_read();
  // An empty part is the last.
  if (size == 0) transfers_.erase(found);
}

}  // namespace backseat::x11
