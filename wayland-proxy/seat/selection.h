#pragma once

#include "wayland-proxy/relay/serials.h"
#include "wayland-proxy/seat/transfer.h"

namespace backseat::proxy {

// The clipboard or the primary selection, as one connection has it. While the app is driven it has
// the agent's in place of the person's: neither can paste or replace what the other has copied.
class Selection {
 public:
  struct Protocol {
    const wl_interface& manager;
    const char* get_device;
    const wl_interface& device;
    const wl_interface& source;
    const wl_interface& offer;
  };
  static const Protocol kClipboard;
  static const Protocol kPrimary;

  // Is told of each copy that an agent's input makes: at once, and with its content when that is
  // in. Only the clipboard has one.
  struct Listener {
    std::function<void(uint64_t stamp)> began;
    std::function<void(uint64_t stamp, CopyPtr)> ended;
  };

  Selection(const Protocol& protocol, Relay& relay, const Serials& serials, Pipes& pipes,
            const Clock& clock, Listener listener = {});

  // Up to `persons_until`, a copy that names the person's input is still theirs.
  void SetDriven(bool driven, Instant persons_until);
  // Apps forget their offer as they lose the keyboard.
  void OfferAgain();

  // Reads what the person has copied or selected in this app, which an agent's input may end.
  // `done` hears whether that is safe now.
  void SavePersons(const std::function<void(bool)>& done);
  bool HoldsPersons() const { return static_cast<bool>(persons_); }
  // Toolkits paste their own copy without asking anybody, so this takes the person's from the app.
  // It must have been saved.
  void Put(CopyPtr copy);

  uint64_t stamp() const { return stamp_; }
  Instant read_at() const { return read_at_; }
  std::vector<Device*> Devices() { return Living(devices_); }

 private:
  void HookSources();
  void HookOffers();
  void OnSetSelection(Call& call);
  void OnAgentsCopy(Source& source);
  void Inherit(Source& source);
  void CancelAgents();
  void Show(Device& device);

  const Protocol& protocol_;
  Relay& relay_;
  const Serials& serials_;
  Pipes& pipes_;
  const Clock& clock_;
  const Listener listener_;

  std::vector<Ref<Device>> devices_;
  bool driven_ = false;
  Instant persons_until_;
  // The app's sources that are the compositor's selection, and the agent's.
  Ref<Source> persons_;
  Ref<Source> agents_;
  // The agent's selection. It has a stamp before its content is in.
  CopyPtr copy_;
  uint64_t stamp_ = 0;
  Instant read_at_;
};

}  // namespace backseat::proxy
