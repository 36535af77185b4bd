#pragma once

#include <functional>
#include <string>
#include <vector>

#include "input-service/atspi/reference.h"

// Each queues calls about one element. The answers land in what it is given,
// which must last until the bus has finished.
namespace backseat::atspi {

// Without the marks that stand for embedded elements, or pad a character to two units.
std::string Readable(const std::string& text);

// Fills in the name and the description, before it gives the count.
void AskLabels(Bus& bus, Toolkit toolkit, const BusObject& object, Facts& facts,
               std::function<void(int64_t)> with_child_count);
// GTK 4 gives a hidden text in clear, and no role or state tells it from another.
bool MayHideText(Toolkit toolkit, const Facts& facts);
// For such an element, whose text is given: runs `if_hidden` unless that is what it draws.
void AskIfHidden(Bus& bus, const BusObject& object, std::string text,
                 std::function<void()> if_hidden);
// Whether any field below the element hides its text.
void AskIfHoldsHidden(Bus& bus, const BusObject& holder, const std::function<void()>& if_so);
// Of a password, learns only whether it is empty.
void AskText(Bus& bus, const BusObject& object, Facts& facts);
// As in ipc::v1::Node.
void AskCaret(Bus& bus, const BusObject& object, std::string& caret);
void AskNumber(Bus& bus, const BusObject& object, Number& number);
void AskActions(Bus& bus, Toolkit toolkit, const BusObject& object,
                std::vector<std::string>& names);
// The name of the selected child.
void AskChosen(Bus& bus, const BusObject& list, std::string& name);
// Fills a name that has stayed empty, as that of a menu's item does in GTK 4.18.
void AskNameOfLabel(Bus& bus, const BusObject& object, std::string& name);
// Whether the page has a tab, and another one is selected.
void AskIfTabIsPassedOver(Bus& bus, const BusObject& page, const std::function<void()>& if_so);
void AskAttributes(Bus& bus, const BusObject& object,
                   std::function<void(const std::string& key, const std::string& value)> each);

}  // namespace backseat::atspi
