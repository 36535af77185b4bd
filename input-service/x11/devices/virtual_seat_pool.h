#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "input-service/step.h"
#include "input-service/x11/devices/virtual_seat.h"
#include "input-service/x11/routes/channel.h"

namespace backseat::x11 {

// The virtual seats of one kind. Apps take turns at one; another is made only while the others
// are kept by a held button or key, or by an open menu. Thread-safe.
class VirtualSeatPool {
 public:
  // Gives the seat back when it ends.
  using Turn = std::unique_ptr<VirtualSeat, std::function<void(VirtualSeat*)>>;

  explicit VirtualSeatPool(VirtualSeat::Events events) : events_(events) {}

  // Opens and parks the seats that an earlier run left with the server.
  void AdoptExisting();
  // The next turn of `app` is at the seat on which an earlier run left this press down, if any.
  void FindHolder(uint32_t app, const Stroke& press);

  // Sets `turn` to a seat whose events `app` will get, which is any number that tells apps apart.
  std::optional<Halt> Take(uint32_t app, const HaltCheck& must_halt, Turn& turn);

 private:
  struct Entry {
    std::unique_ptr<VirtualSeat> seat;
    bool taken = false;
    uint32_t last_app = 0;
  };

  Entry* FindFree(uint32_t app);

  const VirtualSeat::Events events_;
  std::mutex mutex_;
  std::condition_variable given_back_;
  std::list<Entry> entries_;
};

}  // namespace backseat::x11
