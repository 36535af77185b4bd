#include <algorithm>

#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "input-service/atspi/atspi_names.h"
#include "input-service/atspi/atspi_window.h"
#include "input-service/atspi/questions.h"
#include "input-service/atspi/reference.h"
#include "input-service/atspi/vocabulary.h"

namespace backseat::atspi {
namespace {

// After this long without a reply, see whether the app is running a dialog inside the call.
constexpr Duration kPromptReply = std::chrono::milliseconds(100);
constexpr unsigned kScrollAnywhere = 6;
// What one D-Bus message can hold.
constexpr int64_t kMaxText = 32 << 20;
constexpr char32_t kPadding = 0xFEFF;

// An element's text, and how its app counts positions in it.
class CountedText {
 public:
  CountedText() = default;
  CountedText(const std::string& text, Toolkit toolkit)
      : characters_(DecodeUtf8(text)),
        counts_utf16_(toolkit == Toolkit::kQt || toolkit == Toolkit::kFirefox ||
                      toolkit == Toolkit::kLibreOffice) {
    if (toolkit == Toolkit::kFirefox) std::erase(characters_, kPadding);
  }

  std::string text() const { return EncodeUtf8(characters_); }

  int ToOffset(size_t position) const {
    int offset = 0;
    for (const char32_t c : std::u32string_view(characters_).substr(0, position))
      offset += Units(c);
    return offset;
  }

  // Of the first `count` characters, but no more than the text has characters.
  size_t Utf16Length(size_t count) const {
    const size_t pairs =
        std::ranges::count_if(characters_.substr(0, count), [](char32_t c) { return c > 0xFFFF; });
    return std::min(count + pairs, characters_.size());
  }

  size_t ToPosition(int64_t offset) const {
    size_t position = 0;
    for (; offset > 0 && position < characters_.size(); ++position) {
      offset -= Units(characters_[position]);
    }
    return position;
  }

 private:
  int Units(char32_t c) const { return counts_utf16_ && c > 0xFFFF ? 2 : 1; }

  std::u32string characters_;
  bool counts_utf16_ = false;
};

// An element as a change finds it.
struct Subject {
  BusObject object;
  CountedText text;
  TextRange selection;
  bool hidden = false;
};

// Its role and states, where MayHideText depends on them.
void AskKind(Bus& bus, Toolkit toolkit, const BusObject& object, Facts& kind) {
  if (toolkit != Toolkit::kGtk4) return;
  bus.Call(object, atspi::kAccessible, "GetRole",
           [&kind](Message& reply) { kind.role = RoleOf(reply.Integer()).aria; });
  AskStates(bus, object, [&kind](NativeStates native) { kind.states = StatesOf(native, kind); });
}

absl::StatusOr<Subject> Examine(Bus& bus, Toolkit toolkit, const Handle& handle, bool with_text,
                                Instant deadline) {
  Subject subject;
  const BusObject& object = subject.object;
  Facts kind;
  // Not every toolkit takes -1 for the end of the text.
  const auto ask_text = [&](Message& value) {
    const auto count = static_cast<int>(std::clamp<int64_t>(value.Integer(), 0, kMaxText));
    bus.Call(
        object, atspi::kText, "GetText",
        [&, count](Message& reply) {
          // Qt gives nothing for a password.
          const std::string text = reply.String();
          subject.text = CountedText(text.empty() ? std::string(count, '*') : text, toolkit);
          if (text.empty() || !MayHideText(toolkit, kind)) return;
          AskIfHidden(bus, object, text, [&, length = CountCharacters(text)] {
            subject.text = CountedText(std::string(length, '*'), toolkit);
            subject.hidden = true;
          });
        },
        "ii", 0, count);
    bus.Get(object, atspi::kText, "CaretOffset", [&](Message& offset) {
      const size_t caret = subject.text.ToPosition(offset.Integer());
      subject.selection = {caret, caret};
    });
    bus.Call(
        object, atspi::kText, "GetSelection",
        [&](Message& reply) {
          const auto position = [&] {
            const size_t reported = subject.text.ToPosition(reply.Integer());
            // Chromium converts these from UTF-16 units once too often.
            return toolkit == Toolkit::kChromium ? subject.text.Utf16Length(reported) : reported;
          };
          const size_t from = position();
          const size_t to = position();
          if (from != to) subject.selection = {std::min(from, to), std::max(from, to)};
        },
        "i", 0);
  };
  Resolve(bus, FromHandle(handle), [&](const BusObject& found) {
    subject.object = found;
    if (!with_text) return;
    AskKind(bus, toolkit, found, kind);
    bus.Get(found, atspi::kText, "CharacterCount", ask_text);
  });
  RETURN_IF_ERROR(bus.Finish(deadline));
  return subject;
}

// Queues the one call of a change. Text that is replaced must have been deleted first.
class Caller {
 public:
  Caller(Bus& bus, Toolkit toolkit, const Subject& subject)
      : bus_(bus), toolkit_(toolkit), subject_(subject) {}

  bool declined() const { return declined_; }

  void operator()(const change::Invoke& invoke) {
    Call(atspi::kAction, "DoAction", "i", static_cast<int>(invoke.index));
  }
  void operator()(const change::SetText& set) {
    Call(atspi::kEditableText, "SetTextContents", "s", set.text.c_str());
  }
  void operator()(const change::ReplaceText& replace) {
    const auto [start, end] = Offsets(replace.range);
    if (replace.text.empty()) {
      if (start != end) Call(atspi::kEditableText, "DeleteText", "ii", start, end);
      return;
    }
    const int length = toolkit_ == Toolkit::kQt
                           ? CountedText(replace.text, toolkit_).ToOffset(replace.text.size())
                           : static_cast<int>(replace.text.size());
    Call(atspi::kEditableText, "InsertText", "isi", start, replace.text.c_str(), length);
  }
  void operator()(const change::SelectText& select) {
    const auto [start, end] = Offsets(select.range);
    if (start == end) {
      Call(atspi::kText, "SetCaretOffset", "i", start);
    } else if (subject_.selection.start == subject_.selection.end) {
      Call(atspi::kText, "AddSelection", "ii", start, end);
    } else {
      Call(atspi::kText, "SetSelection", "iii", 0, start, end);
    }
  }
  void operator()(const change::SetNumber& set) {
    bus_.Call(
        subject_.object, atspi::kProperties, "Set",
        [this](Message& reply) { declined_ |= !reply.ok(); }, "ssv", atspi::kValue, "CurrentValue",
        "d", set.number);
  }
  void operator()(const change::SelectChild& select) {
    Call(atspi::kSelection, "SelectChild", "i", static_cast<int>(select.index));
  }
  void operator()(const change::ScrollIntoView& /*scroll*/) {
    Call(atspi::kComponent, "ScrollTo", "u", kScrollAnywhere);
  }

 private:
  std::pair<int, int> Offsets(TextRange range) const {
    return {subject_.text.ToOffset(range.start), subject_.text.ToOffset(range.end)};
  }

  template <typename... Arguments>
  void Call(const char* interface, const char* method, const char* signature,
            Arguments... arguments) {
    bus_.Call(
        subject_.object, interface, method,
        [this](Message& reply) { declined_ |= reply.Integer() == 0; }, signature, arguments...);
  }

  Bus& bus_;
  const Toolkit toolkit_;
  const Subject& subject_;
  bool declined_ = false;
};

absl::Status Ping(Bus& bus, const App& app, Instant deadline) {
  bus.Call(app.root(), atspi::kAccessible, "GetRole", [](Message&) {});
  return bus.Finish(deadline);
}

}  // namespace

absl::StatusOr<TextState> ReadTextOf(const App& app, Bus& bus, const Handle& handle,
                                     Instant deadline) {
  ASSIGN_OR_RETURN(const Subject subject, Examine(bus, app.toolkit(), handle, true, deadline));
  return TextState{subject.text.text(), subject.selection, subject.hidden};
}

absl::Status ApplyChange(const App& app, Bus& bus, const Handle& handle, const Change& change,
                         Instant deadline) {
  // An app may run a modal dialog inside the call. ATK's bridge then serves that connection no
  // further, and deadlocks at the next key if anything waits on it, even the news that it has
  // closed. So each change gets a connection of its own, which carries nothing after the call.
  ASSIGN_OR_RETURN(const std::unique_ptr<Bus> line, app.Connect());
  RETURN_IF_ERROR(Ping(*line, app, deadline));
  const bool with_text = std::holds_alternative<change::ReplaceText>(change) ||
                         std::holds_alternative<change::SelectText>(change);
  ASSIGN_OR_RETURN(const Subject subject,
                   Examine(*line, app.toolkit(), handle, with_text, deadline));
  if (!IsObject(subject.object)) return absl::FailedPreconditionError("the element is gone");

  const bool runs_dialogs =
      app.toolkit() != Toolkit::kChromium && app.toolkit() != Toolkit::kFirefox;
  if (runs_dialogs && !app.identity().peer_address.empty()) line->OutliveCalls();
  Caller caller(*line, app.toolkit(), subject);
  if (const auto* replace = std::get_if<change::ReplaceText>(&change);
      replace != nullptr && !replace->text.empty()) {
    caller(change::ReplaceText{replace->range, ""});
    RETURN_IF_ERROR(line->Finish(deadline));
  }
  std::visit(caller, change);
  absl::Status status = line->Finish(std::min(deadline, SystemClock().Now() + kPromptReply));
  if (absl::IsDeadlineExceeded(status)) {
    // A long text may still be on its way out.
    RETURN_IF_ERROR(line->Flush(deadline));
    // An app that answers later calls has taken this one. Twice, since it serves
    // its connections in no fixed order.
    status = Ping(bus, app, deadline);
    if (status.ok()) status = Ping(bus, app, deadline);
  }
  // An app that hangs up has quit, which is what some actions are for.
  if (absl::IsUnavailable(status)) return absl::OkStatus();
  RETURN_IF_ERROR(status);
  return caller.declined() ? absl::FailedPreconditionError("the app declined the change")
                           : absl::OkStatus();
}

}  // namespace backseat::atspi
