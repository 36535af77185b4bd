#include "input-service/atspi/reference.h"

#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "input-service/atspi/atspi_names.h"

namespace backseat::atspi {

Handle ToHandle(const Reference& reference) {
  Handle handle = absl::StrCat(reference.object.name, " ", reference.object.path);
  if (reference.cell)
    absl::StrAppend(&handle, " ", reference.cell->row, " ", reference.cell->column);
  return handle;
}

Reference FromHandle(const Handle& handle) {
  std::vector<std::string> parts = absl::StrSplit(handle, ' ');
  parts.resize(4);
  Reference reference{.object = {std::move(parts[0]), std::move(parts[1])}};
  CellAddress cell;
  if (absl::SimpleAtoi(parts[2], &cell.row) && absl::SimpleAtoi(parts[3], &cell.column)) {
    reference.cell = cell;
  }
  return reference;
}

unsigned CoordinatesOf(Toolkit toolkit) {
  return toolkit == Toolkit::kGtk4 ? atspi::kWindowCoordinates : atspi::kScreenCoordinates;
}

bool IsObject(const BusObject& object) {
  return !object.name.empty() && !object.path.empty() && object.path != atspi::kNullPath;
}

NativeStates ReadStates(Message& reply) {
  NativeStates states;
  unsigned shift = 0;
  reply.Each([&] {
    const auto word = static_cast<uint64_t>(reply.Integer());
    if (shift < 64) states.bits |= word << shift;
    shift += 32;
  });
  return states;
}

void RegisterEvent(Bus& bus, const char* kind) {
  // With no extra properties, and from every app.
  bus.Call(
      {atspi::kRegistry, "/org/a11y/atspi/registry"}, atspi::kRegistry, "RegisterEvent",
      [](Message&) {}, "sass", kind, 0, "");
}

void Resolve(Bus& bus, const Reference& reference, std::function<void(const BusObject&)> then) {
  if (!reference.cell) {
    then(reference.object);
    return;
  }
  bus.Call(
      reference.object, atspi::kTable, "GetAccessibleAt",
      [then = std::move(then)](Message& reply) {
        if (const BusObject cell = reply.Object(); IsObject(cell)) then(cell);
      },
      "ii", reference.cell->row, reference.cell->column);
}

void AskExtents(Bus& bus, Toolkit toolkit, const BusObject& object,
                std::function<void(const AppRect&)> then) {
  AskExtents(bus, CoordinatesOf(toolkit), object, std::move(then));
}

void AskExtents(Bus& bus, unsigned coordinates, const BusObject& object,
                std::function<void(const AppRect&)> then) {
  bus.Call(
      object, atspi::kComponent, "GetExtents",
      [then = std::move(then)](Message& reply) {
        // GTK puts what has no place at the least integer.
        constexpr double kNowhere = 1e9;
        AppRect rect;
        reply.Inside(
            [&] { rect = {reply.Double(), reply.Double(), reply.Double(), reply.Double()}; });
        if (!rect.empty() && std::abs(rect.x) < kNowhere && std::abs(rect.y) < kNowhere) then(rect);
      },
      "u", coordinates);
}

void AskStates(Bus& bus, const BusObject& object, std::function<void(NativeStates)> then) {
  bus.Call(object, atspi::kAccessible, "GetState", [then = std::move(then)](Message& reply) {
    const NativeStates states = ReadStates(reply);
    if (reply.ok() && !states.Has(NativeState::kDefunct)) then(states);
  });
}

}  // namespace backseat::atspi
