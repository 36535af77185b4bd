#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "input-service/atspi/bulk_read.h"
#include "input-service/atspi/bus.h"
#include "input-service/elements/accessibility.h"

namespace backseat::atspi {

// Whose implementation of AT-SPI an app speaks.
enum class Toolkit : uint8_t {
  kGtk2,
  kGtk3,
  kGtk4,
  kQt,
  kChromium,
  kFirefox,
  kLibreOffice,
  kSwing,
  kOther
};

// One app on the accessibility bus. Thread-safe.
class App {
 public:
  struct Identity {
    BusObject root;
    Toolkit toolkit = Toolkit::kOther;
    // From 4.14 on, GTK answers from each widget's last layout, whether it still shows or not.
    bool keeps_old_places = false;
    std::string bus_address;
    // Empty unless it takes connections of its own, which are twice as fast.
    std::string peer_address;
  };

  // `introduced_by` asked for the peer address; the app serves clients while that is open.
  App(Identity identity, std::unique_ptr<Bus> introduced_by)
      : identity_(std::move(identity)), introduced_by_(std::move(introduced_by)) {}

  const Identity& identity() const { return identity_; }
  const BusObject& root() const { return identity_.root; }
  Toolkit toolkit() const { return identity_.toolkit; }
  BulkReader& bulk_reader() { return bulk_reader_; }

  absl::StatusOr<std::unique_ptr<Bus>> Connect() const;
  // As Connect, but takes one that was given back, if there is one.
  absl::StatusOr<std::unique_ptr<Bus>> Borrow();
  void GiveBack(std::unique_ptr<Bus> bus);

 private:
  const Identity identity_;
  const std::unique_ptr<Bus> introduced_by_;
  BulkReader bulk_reader_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Bus>> idle_;
};

// Words a failure of a connection to an app as the seam promises.
absl::Status AppFailure(const absl::Status& status);

// Finds the app of a process. Thread-safe, and holds no lock while it waits.
class AppDirectory {
 public:
  absl::StatusOr<std::shared_ptr<App>> Find(const std::string& bus_address, int pid,
                                            uint64_t generation, Instant deadline);
  // For one that has stopped making sense.
  void Forget(const App& app);

 private:
  std::mutex mutex_;
  std::map<std::pair<int, uint64_t>, std::shared_ptr<App>> apps_;
};

TreeQuirks TreeQuirksOf(const App::Identity& app);

}  // namespace backseat::atspi
