#pragma once

#include <optional>

#include "input-service/atspi/app_directory.h"
#include "input-service/atspi/placement.h"
#include "input-service/atspi/vocabulary.h"
#include "input-service/elements/element_facts.h"

namespace backseat::atspi {

struct CellAddress {
  int row = 0;
  int column = 0;
};

// What a handle holds: an object, or a cell of the spreadsheet that the object
// is. A spreadsheet makes a cell's object on demand and soon drops it again.
struct Reference {
  BusObject object;
  std::optional<CellAddress> cell;
};

Handle ToHandle(const Reference& reference);
Reference FromHandle(const Handle& handle);

// The kind of coordinates to ask an app for. GTK 4 knows nothing of the screen;
// other toolkits each mean something else by the window.
unsigned CoordinatesOf(Toolkit toolkit);

// Whether it refers to anything at all.
bool IsObject(const BusObject& object);

NativeStates ReadStates(Message& reply);

// Has apps announce a kind of event for as long as `bus` is open.
void RegisterEvent(Bus& bus, const char* kind);

// Each queues calls on `bus`, and runs `then` only if they yield something.
void Resolve(Bus& bus, const Reference& reference, std::function<void(const BusObject&)> then);
void AskExtents(Bus& bus, Toolkit toolkit, const BusObject& object,
                std::function<void(const AppRect&)> then);
void AskExtents(Bus& bus, unsigned coordinates, const BusObject& object,
                std::function<void(const AppRect&)> then);
void AskStates(Bus& bus, const BusObject& object, std::function<void(NativeStates)> then);

}  // namespace backseat::atspi
