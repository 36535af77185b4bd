#include "input-service/atspi/questions.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "input-service/atspi/atspi_names.h"
#include "input-service/atspi/vocabulary.h"

namespace backseat::atspi {
namespace {

constexpr int64_t kMaxActions = 64;
constexpr unsigned kByLine = 3;
constexpr int64_t kLabelledBy = 2;
constexpr int64_t kControlledBy = 4;

Bus::Handler Into(std::string& text) {
  return [&text](Message& reply) { text = Readable(reply.String()); };
}

void EachEntry(Message& reply, const std::function<void(const std::string&)>& read) {
  reply.Each([&] { reply.Inside([&] { read(reply.String()); }); });
}

void AskRelated(Bus& bus, const BusObject& object, int64_t relation,
                std::function<void(const BusObject&)> each) {
  bus.Call(object, atspi::kAccessible, "GetRelationSet",
           [relation, each = std::move(each)](Message& reply) {
             reply.Each([&] {
               reply.Inside([&] {
                 if (reply.Integer() == relation) reply.Each([&] { each(reply.Object()); });
               });
             });
           });
}

// GetActions would take one call, but gives names in the user's language.
void AskActionNames(Bus& bus, const BusObject& object, int64_t count,
                    std::vector<std::string>& names) {
  names.resize(std::clamp<int64_t>(count, 0, kMaxActions));
  for (size_t i = 0; i < names.size(); ++i) {
    bus.Call(
        object, atspi::kAction, "GetName",
        [&name = names[i]](Message& reply) {
          name = absl::AsciiStrToLower(reply.String());
          // The first could take the person's focus; the rest are offered by anything in a page.
          for (const char* useless :
               {"setfocus", "dodefault", "clickancestor", "click ancestor", "showcontextmenu"}) {
            if (name == useless) name.clear();
          }
        },
        "i", static_cast<int>(i));
  }
}

// What is drawn may have more, such as what an input method is composing.
bool IsDrawnIn(const std::string& text, const std::string& drawn) {
  size_t found = 0;
  for (const char byte : drawn) found += found < text.size() && text[found] == byte ? 1 : 0;
  return found == text.size();
}

}  // namespace

std::string Readable(const std::string& text) {
  return absl::StrReplaceAll(text, {{"\uFFFC", ""}, {"\uFEFF", ""}});
}

void AskLabels(Bus& bus, Toolkit toolkit, const BusObject& object, Facts& facts,
               std::function<void(int64_t)> with_child_count) {
  if (toolkit == Toolkit::kQt) {
    bus.Get(object, atspi::kAccessible, "Name", Into(facts.name));
    bus.Get(object, atspi::kAccessible, "Description", Into(facts.description));
    bus.Get(object, atspi::kAccessible, "ChildCount",
            [then = std::move(with_child_count)](Message& count) { then(count.Integer()); });
    return;
  }
  bus.Call(
      object, atspi::kProperties, "GetAll",
      [&facts, then = std::move(with_child_count)](Message& reply) {
        std::optional<int64_t> count;
        EachEntry(reply, [&](const std::string& key) {
          if (key == "Name") reply.Inside([&] { Into(facts.name)(reply); });
          if (key == "Description") reply.Inside([&] { Into(facts.description)(reply); });
          if (key == "ChildCount") reply.Inside([&] { count = reply.Integer(); });
        });
        if (count) then(*count);
      },
      "s", atspi::kAccessible);
}

bool MayHideText(Toolkit toolkit, const Facts& facts) {
  return toolkit == Toolkit::kGtk4 && facts.HasRole({"textbox", "spinbutton"}) &&
         !facts.Is(State::kMultiline);
}

// GetText answers from the entry's buffer, and this from its layout.
void AskIfHidden(Bus& bus, const BusObject& object, std::string text,
                 std::function<void()> if_hidden) {
  bus.Call(
      object, atspi::kText, "GetStringAtOffset",
      [text = std::move(text), if_hidden = std::move(if_hidden)](Message& reply) {
        if (!IsDrawnIn(text, reply.String())) if_hidden();
      },
      "iu", 0, kByLine);
}

// NOLINTNEXTLINE(misc-no-recursion): each call runs after the one before has returned.
void AskIfHoldsHidden(Bus& bus, const BusObject& holder, const std::function<void()>& if_so) {
  const auto ask_child = [&bus, if_so](const BusObject& child) {
    bus.Call(child, atspi::kAccessible, "GetRole", [&bus, child, if_so](Message& role) {
      if (absl::string_view(RoleOf(role.Integer()).aria) != "textbox") {
        AskIfHoldsHidden(bus, child, if_so);
        return;
      }
      bus.Call(
          child, atspi::kText, "GetText",
          [&bus, child, if_so](Message& text) { AskIfHidden(bus, child, text.String(), if_so); },
          "ii", 0, std::numeric_limits<int>::max());
    });
  };
  bus.Call(holder, atspi::kAccessible, "GetChildren",
           [ask_child](Message& reply) { reply.Each([&] { ask_child(reply.Object()); }); });
}

void AskText(Bus& bus, const BusObject& object, Facts& facts) {
  bus.Get(object, atspi::kText, "CharacterCount", [&bus, object, &facts](Message& value) {
    // Enough for the value to be seen as too long, in UTF-16 units too.
    const int64_t count = std::min<int64_t>(value.Integer(), 2 * (kMaxValueCharacters + 1));
    if (count <= 0) return;
    if (facts.Is(State::kPassword)) {
      facts.text = "*";
      return;
    }
    const auto take = [&bus, object, &facts](Message& reply) {
      const std::string marked = reply.String();
      facts.text.clear();
      for (const absl::string_view piece : absl::StrSplit(marked, "\uFFFC")) {
        facts.text += Readable(std::string(piece));
        facts.child_offsets.push_back(facts.text.size());
      }
      facts.child_offsets.pop_back();
      if (!facts.may_hide_text) return;
      AskIfHidden(bus, object, facts.text, [&facts] {
        facts.states.Set(State::kPassword);
        facts.text = "*";
      });
    };
    bus.Call(object, atspi::kText, "GetText", take, "ii", 0, static_cast<int>(count));
  });
}

void AskCaret(Bus& bus, const BusObject& object, std::string& caret) {
  bus.Get(object, atspi::kText, "CaretOffset", [&caret](Message& value) {
    if (const int64_t offset = value.Integer(); offset >= 0) caret = absl::StrCat(offset);
  });
  const auto take = [&caret](Message& reply) {
    const int64_t from = reply.Integer();
    const int64_t to = reply.Integer();
    if (from != to) caret = absl::StrCat(std::min(from, to), "-", std::max(from, to));
  };
  bus.Call(object, atspi::kText, "GetSelection", take, "i", 0);
}

void AskNumber(Bus& bus, const BusObject& object, Number& number) {
  const auto ask = [&](const char* property, double& into) {
    bus.Get(object, atspi::kValue, property, [&into](Message& reply) {
      if (const double value = reply.Double(); std::isfinite(value)) into = value;
    });
  };
  ask("CurrentValue", number.current);
  ask("MinimumValue", number.min);
  ask("MaximumValue", number.max);
  ask("MinimumIncrement", number.step);
}

void AskActions(Bus& bus, Toolkit toolkit, const BusObject& object,
                std::vector<std::string>& names) {
  // Chromium's others are the same for every element: its context menu, and scrolling.
  if (toolkit == Toolkit::kChromium) {
    AskActionNames(bus, object, 1, names);
    return;
  }
  bus.Get(object, atspi::kAction, "NActions", [&bus, object, &names](Message& count) {
    AskActionNames(bus, object, count.Integer(), names);
  });
}

void AskChosen(Bus& bus, const BusObject& list, std::string& name) {
  bus.Call(
      list, atspi::kSelection, "GetSelectedChild",
      [&bus, &name](Message& reply) {
        const BusObject option = reply.Object();
        if (IsObject(option)) bus.Get(option, atspi::kAccessible, "Name", Into(name));
      },
      "i", 0);
}

void AskNameOfLabel(Bus& bus, const BusObject& object, std::string& name) {
  AskRelated(bus, object, kLabelledBy, [&bus, &name](const BusObject& label) {
    if (name.empty()) bus.Call(label, atspi::kText, "GetText", Into(name), "ii", 0, -1);
  });
}

void AskIfTabIsPassedOver(Bus& bus, const BusObject& page, const std::function<void()>& if_so) {
  AskRelated(bus, page, kControlledBy, [&bus, if_so](const BusObject& tab) {
    AskStates(bus, tab, [if_so](NativeStates states) {
      if (states.Has(NativeState::kSelectable) && !states.Has(NativeState::kSelected)) if_so();
    });
  });
}

void AskAttributes(Bus& bus, const BusObject& object,
                   std::function<void(const std::string& key, const std::string& value)> each) {
  bus.Call(object, atspi::kAccessible, "GetAttributes", [each = std::move(each)](Message& reply) {
    EachEntry(reply, [&](const std::string& key) { each(key, reply.String()); });
  });
}

}  // namespace backseat::atspi
