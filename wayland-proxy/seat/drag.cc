#include "wayland-proxy/seat/drag.h"

#include <bit>

namespace backseat::proxy {

Drag::Drag(Relay& relay, Serials& serials, Selection& clipboard, const Clock& clock,
           std::function<bool()> begin)
    : relay_(relay), serials_(serials), clipboard_(clipboard), clock_(clock) {
  relay_.OnRequest(wl_data_source_interface, "set_actions",
                   [](Call& call) { call.Self<Source>().actions = call[0].word; });
  relay_.OnRequest(wl_data_device_interface, "start_drag",
                   [this, begin = std::move(begin)](Call& call) {
                     call.dropped = serials_.IsAgents(call[3].word);
                     if (!call.dropped) return;
                     Cancel();
                     source_ = call[0].As<Source>();
                     active_ = true;
                     if (!begin()) Cancel();
                   });
  relay_.OnRequest(wl_data_offer_interface, "accept", [this](Call& call) {
    if (Offer* offer = OwnOffer(call)) {
      offer->accepted = call[1].word != 0;
      relay_.Tell(*source_->object, "target", {call[1]});
    }
  });
  relay_.OnRequest(wl_data_offer_interface, "set_actions", [this](Call& call) {
    Offer* offer = OwnOffer(call);
    if (offer == nullptr) return;
    const uint32_t common = call[0].word & source_->actions;
    const uint32_t first = common == 0 ? 0 : 1U << std::countr_zero(common);
    const uint32_t action = (call[1].word & common) != 0 ? call[1].word : first;
    if (std::exchange(offer->action, action) == action) return;
    relay_.Tell(call.target, "action", {action});
    relay_.Tell(*source_->object, "action", {action});
  });
  relay_.OnRequest(wl_data_offer_interface, "finish", [this](Call& call) {
    if (OwnOffer(call) != nullptr) relay_.Tell(*std::exchange(source_, {})->object, "dnd_finished");
  });
  // As after a drop that the app did not finish.
  relay_.OnRequest(wl_data_offer_interface, "destroy", [this](Call& call) {
    const Offer* offer = OwnOffer(call);
    if (offer == nullptr || active_ || !offer->accepted) return;
    const bool can_finish = call.target.version >= WL_DATA_OFFER_FINISH_SINCE_VERSION;
    relay_.Tell(*std::exchange(source_, {})->object, can_finish ? "cancelled" : "dnd_finished");
  });
}

Offer* Drag::OwnOffer(Call& call) {
  Offer* offer = &call.Self<Offer>();
  return source_ && std::ranges::count(offers_, offer, &Ref<Offer>::get) > 0 ? offer : nullptr;
}

void Drag::MoveTo(Surface& surface, Point point) {
  const int32_t x = wl_fixed_from_int(point.x);
  const int32_t y = wl_fixed_from_int(point.y);
  const bool enters = over_.get() != &surface;
  if (enters) Leave();
  over_ = &surface;
  for (Device* device : clipboard_.Devices()) {
    if (enters) {
      ObjectPtr offer;
      if (source_) {
        offer = std::make_shared<Object>(wl_data_offer_interface, device->object->version);
        auto& own = offer->As<Offer>();
        own.source = source_;
        own.types = source_->types;
        offers_.emplace_back(&own);
        Announce(relay_, *device, offer);
        relay_.Tell(*offer, "source_actions", {source_->actions});
      }
      relay_.Tell(*device->object, "enter", {serials_.ForAgent(), &surface, x, y, offer});
    }
    relay_.Tell(*device->object, "motion", {MillisecondsOf(clock_), x, y});
  }
}

void Drag::Drop() {
  const bool is_wanted = std::ranges::any_of(Living(offers_), [](const Offer* offer) {
    return offer->accepted &&
           (offer->action != 0 || offer->object->version < WL_DATA_OFFER_ACTION_SINCE_VERSION);
  });
  if (source_ && !is_wanted) {
    Cancel();
    return;
  }
  active_ = false;
  for (const Device* device : clipboard_.Devices()) relay_.Tell(*device->object, "drop");
  if (source_) relay_.Tell(*source_->object, "dnd_drop_performed");
  // The offers live on, for the app to read and finish.
  const std::vector<Ref<Offer>> dropped = offers_;
  Leave();
  offers_ = dropped;
}

void Drag::Cancel() {
  if (!std::exchange(active_, false)) return;
  Leave();
  if (const Source* source = std::exchange(source_, {}).get())
    relay_.Tell(*source->object, "cancelled");
}

void Drag::Leave() {
  offers_.clear();
  if (!std::exchange(over_, {})) return;
  for (const Device* device : clipboard_.Devices()) relay_.Tell(*device->object, "leave");
}

}  // namespace backseat::proxy
