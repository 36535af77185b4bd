#include "input-service/atspi/bulk_read.h"

#include <limits>

#include "common/base/status_macros.h"
#include "input-service/atspi/atspi_names.h"
#include "input-service/atspi/questions.h"
#include "input-service/atspi/reference.h"

namespace backseat::atspi {
namespace {

constexpr size_t kFewestWorthIt = 30;
// The app's work grows with the square of a container's children.
constexpr size_t kMostWorthIt = 2000;
// An item costs the app about as much as one call.
constexpr size_t kCallsSaved = 4;

void ReadItem(Message& reply, BulkItems& items) {
  const BusObject object = reply.Object();
  // The app, the parent, and the place in it.
  reply.Object();
  reply.Object();
  reply.Integer();
  BulkItem item;
  item.child_count = reply.Integer();
  reply.Each([&] { item.interfaces.insert(reply.String()); });
  item.name = Readable(reply.String());
  item.role = reply.Integer();
  item.description = Readable(reply.String());
  item.states = ReadStates(reply);
  // A menu, a table and a defunct element give no count, and an older layout gives no states.
  if (item.child_count >= 0 && item.states.bits != 0) items.emplace(object.path, std::move(item));
}

}  // namespace

absl::StatusOr<BulkItems> BulkReader::Read(Bus& bus, const std::string& app_name,
                                           Instant deadline) {
  BulkItems items;
  const size_t walked = walked_;
  if (walked < kFewestWorthIt || walked > kMostWorthIt || offered_ > walked * kCallsSaved) {
    return items;
  }
  // An app that does not answer in time is not asked again.
  size_t offered = std::numeric_limits<size_t>::max();
  bus.Call({app_name, atspi::kCachePath}, atspi::kCache, "GetItems", [&](Message& reply) {
    offered = 0;
    reply.Each([&] {
      ++offered;
      reply.Inside([&] { ReadItem(reply, items); });
    });
  });
  const absl::Status answered = bus.Finish(deadline);
  offered_ = offered;
  RETURN_IF_ERROR(answered);
  return items;
}

}  // namespace backseat::atspi
