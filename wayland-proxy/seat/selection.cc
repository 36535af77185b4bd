#include "wayland-proxy/seat/selection.h"

#include <absl/strings/match.h>

namespace backseat::proxy {
namespace {

constexpr size_t kMostTypes = 128;

void AddType(std::vector<std::string>& types, const std::string& type) {
  if (types.size() < kMostTypes && std::ranges::count(types, type) == 0) types.push_back(type);
}

bool IsSecret(const Source& source) {
  return std::ranges::count(source.types, "x-kde-passwordManagerHint") > 0;
}

// GTK 3 also offers X11's words for commands, and never answers them.
std::vector<std::string> WithContent(std::vector<std::string> types) {
  for (const char* command : {"TARGETS", "SAVE_TARGETS", "MULTIPLE", "TIMESTAMP", "DELETE"})
    std::erase(types, command);
  return types;
}

// What other apps can use of a copy. An office suite would take seconds to make all of its formats.
std::vector<std::string> WorthKeeping(std::vector<std::string> types) {
  const bool has_text = std::ranges::any_of(
      types, [](const std::string& type) { return type.starts_with("text/plain"); });
  std::erase_if(types, [&](const std::string& type) {
    return !type.starts_with("text/") && !type.starts_with("x-") && type != "UTF8_STRING" &&
           !absl::StrContains(type, "conceal") && (has_text || type != "image/png");
  });
  return types;
}

}  // namespace

const Selection::Protocol Selection::kClipboard{wl_data_device_manager_interface, "get_data_device",
                                                wl_data_device_interface, wl_data_source_interface,
                                                wl_data_offer_interface};
const Selection::Protocol Selection::kPrimary{
    zwp_primary_selection_device_manager_v1_interface, "get_device",
    zwp_primary_selection_device_v1_interface, zwp_primary_selection_source_v1_interface,
    zwp_primary_selection_offer_v1_interface};

Selection::Selection(const Protocol& protocol, Relay& relay, const Serials& serials, Pipes& pipes,
                     const Clock& clock, Listener listener)
    : protocol_(protocol),
      relay_(relay),
      serials_(serials),
      pipes_(pipes),
      clock_(clock),
      listener_(std::move(listener)) {
  relay_.OnRequest(protocol_.manager, protocol_.get_device, [this](Call& call) {
    Living(devices_);
    devices_.emplace_back(call[0].As<Device>());
  });
  relay_.OnRequest(protocol_.device, "set_selection", [this](Call& call) { OnSetSelection(call); });
  HookSources();
  HookOffers();
}

void Selection::HookSources() {
  relay_.OnRequest(protocol_.source, "offer",
                   [](Call& call) { AddType(call.Self<Source>().types, call[0].text); });
  relay_.OnRequest(protocol_.source, "destroy", [this](Call& call) {
    auto& source = call.Self<Source>();
    if (driven_ && persons_.get() == &source && source.saved) Inherit(source);
  });
  relay_.OnEvent(protocol_.source, "send", [this](Call& call) {
    if (call.target.app_id == 0)
      pipes_.Serve(call.Self<Source>().saved, call[0].text, call[1].file);
  });
  relay_.OnEvent(protocol_.source, "cancelled", [this](Call& call) {
    if (persons_.get() == &call.Self<Source>()) persons_ = {};
    if (call.target.app_id == 0) relay_.Ask(call.target, "destroy");
  });
}

void Selection::HookOffers() {
  relay_.OnEvent(protocol_.offer, "offer",
                 [](Call& call) { AddType(call.Self<Offer>().types, call[0].text); });
  relay_.OnEvent(protocol_.device, "selection", [this](Call& call) {
    auto& device = call.Self<Device>();
    const ObjectPtr last = std::exchange(device.real_offer, call[0].object);
    if (last && last != device.real_offer && last->app_id == 0) relay_.Ask(*last, "destroy");
    call.dropped = driven_;
    if (driven_) Show(device);
  });
  relay_.OnRequest(protocol_.offer, "receive", [this](Call& call) {
    if (call.target.real_id != 0) return;
    const auto& offer = call.Self<Offer>();
    if (offer.source) {
      relay_.Tell(*offer.source->object, "send", call.args);
    } else {
      pipes_.Serve(offer.copy, call[0].text, call[1].file);
    }
    if (offer.copy && offer.copy == copy_) read_at_ = clock_.Now();
  });
}

void Selection::OnSetSelection(Call& call) {
  auto* source = call[0].As<Source>();
  // As when an app takes a password off the clipboard after a while.
  const bool clears_secret = source == nullptr && persons_ && IsSecret(*persons_.get());
  call.dropped =
      !clears_secret &&
      (serials_.IsAgents(call[1].word) ||
       (driven_ && (clock_.Now() >= persons_until_ || !serials_.IsPersons(call[1].word))));
  if (!call.dropped) {
    persons_ = source;
    stamp_ = 0;
  } else if (source != agents_.get()) {
    CancelAgents();
    if (source != nullptr) OnAgentsCopy(*source);
    // A slow app may come to it only when the person is there.
    driven_ ? OfferAgain() : CancelAgents();
  }
}

void Selection::OnAgentsCopy(Source& source) {
  agents_ = &source;
  copy_ = nullptr;
  stamp_ = clock_.Now().time_since_epoch().count();
  if (!listener_.began) return;
  listener_.began(stamp_);
  pipes_.Fetch(*source.object, WorthKeeping(source.types), stamp_,
               [this, stamp = stamp_](const CopyPtr& copy) {
                 if (stamp == stamp_) copy_ = copy;
                 listener_.ended(stamp, copy);
               });
}

void Selection::CancelAgents() {
  if (const Source* source = std::exchange(agents_, {}).get())
    relay_.Tell(*source->object, "cancelled");
}

void Selection::Inherit(Source& source) {
  relay_.TakeOver(*source.object)->As<Source>().saved = source.saved;
  persons_ = {};
}

void Selection::SetDriven(bool driven, Instant persons_until) {
  persons_until_ = persons_until;
  if (std::exchange(driven_, driven) == driven) return;
  if (!driven_) {
    CancelAgents();
    copy_ = nullptr;
    stamp_ = 0;
    if (persons_) persons_->saved = nullptr;
  }
  for (Device* device : Devices()) Show(*device);
}

void Selection::OfferAgain() {
  if (!driven_) return;
  for (Device* device : Devices()) Show(*device);
}

void Selection::Show(Device& device) {
  ObjectPtr& real = device.real_offer;
  if (real && !real->alive) real = nullptr;
  ObjectPtr offer = driven_ ? nullptr : real;
  if (driven_ && real && real->app_id != 0) {
    const std::vector<std::string> types = real->As<Offer>().types;
    real = relay_.TakeOver(*real);
    real->As<Offer>().types = types;
  }
  if (driven_ && (agents_ || (copy_ && !copy_->formats().empty()))) {
    offer = std::make_shared<Object>(protocol_.offer, device.object->version);
    auto& own = offer->As<Offer>();
    own.source = agents_;
    own.copy = copy_;
    if (agents_) {
      own.types = agents_->types;
    } else {
      for (const v1::Format& format : copy_->formats()) AddType(own.types, format.type());
    }
  }
  if (offer && offer->app_id == 0) Announce(relay_, device, offer);
  relay_.Tell(*device.object, "selection", {offer});
}

void Selection::SavePersons(const std::function<void(bool)>& done) {
  if (!persons_ || persons_->saved) {
    done(true);
    return;
  }
  if (IsSecret(*persons_.get())) {
    done(false);
    return;
  }
  pipes_.Fetch(*persons_->object, WithContent(persons_->types), 0,
               [this, source = persons_, done](const CopyPtr& copy) {
                 if (source && driven_) source->saved = copy;
                 done(!persons_ || persons_->saved);
               });
}

void Selection::Put(CopyPtr copy) {
  if (Source* source = persons_.get()) {
    Inherit(*source);
    relay_.Tell(*source->object, "cancelled");
  }
  CancelAgents();
  stamp_ = copy->stamp();
  copy_ = std::move(copy);
  read_at_ = {};
  OfferAgain();
}

}  // namespace backseat::proxy
