// One command for each kind of action, and one for a batch.
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "clients/cli/act.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/commands/text_words.h"
#include "clients/cli/values.h"
#include "google/protobuf/util/json_util.h"

namespace backseat::cli {
namespace {

// Each adds a command's own words, which fill in `action`.
using Words = void (*)(Command command, v1::Action& action);

bool IsElementWord(absl::string_view word) {
  return absl::StrContains(word, ':') ||
         (!absl::StrContains(word, ',') && !word.empty() && absl::ascii_isalpha(word[0]));
}

template <typename Kind>
void AddTarget(Command command, Kind* kind) {
  const auto set = [kind](absl::string_view word) {
    return IsElementWord(word) ? Into(ParseName, kind->mutable_element_id())(word)
                               : Into(ParsePoint, kind->mutable_point())(word);
  };
  command.Value("target", "TARGET", "X,Y in image pixels, an element's id, or ROLE:NAME", set)
      .Required();
}

template <typename Kind>
void AddElement(Command command, Kind* kind) {
  command
      .Value("element", "ELEMENT", "An element's id, or ROLE:NAME",
             Into(ParseName, kind->mutable_element_id()))
      .Required();
}

template <typename Kind>
void AddButton(Command command, Kind* kind) {
  command.Value(
      "--button", "BUTTON", "left (the default), right, middle, back or forward",
      Then(ParseEnum<v1::Button>, [kind](v1::Button button) { kind->set_button(button); }));
}

template <typename Kind>
void AddModifiers(Command command, Kind* kind) {
  command
      .Value("-m,--modifier", "KEY", "Hold shift, ctrl, alt, cmd or mod; may be repeated",
             Then(ParseName, [kind](const std::string& key) { kind->add_modifiers(key); }))
      .Repeated();
}

void AddText(Command command, std::string* text) {
  cli::AddText(std::move(command), [text](const std::string& given) { *text = given; });
}

void Click(Command command, v1::Action& action) {
  v1::Click* click = action.mutable_click();
  AddTarget(command, click);
  AddButton(command, click);
  command.Value("--count", "N", "2 is a double click",
                Then(ParseWhole<uint32_t, 1>, [click](uint32_t n) { click->set_count(n); }));
  AddModifiers(command, click);
  command.Example("backseat click 120,48 --observation ID\n  backseat click button:OK --app gimp");
}

void Move(Command command, v1::Action& action) { AddTarget(command, action.mutable_move()); }

void Scroll(Command command, v1::Action& action) {
  constexpr auto kParseNotches = ParseWhole<int32_t, std::numeric_limits<int32_t>::min()>;
  v1::Scroll* scroll = action.mutable_scroll();
  AddTarget(command, scroll);
  command.Value("--dy", "NOTCHES", "Down; negative is up",
                Then(kParseNotches, [scroll](int32_t dy) { scroll->set_dy(dy); }));
  command.Value("--dx", "NOTCHES", "Right; negative is left",
                Then(kParseNotches, [scroll](int32_t dx) { scroll->set_dx(dx); }));
  AddModifiers(command, scroll);
  command.Example("backseat scroll 400,300 --dy 5 --app firefox");
}

void Drag(Command command, v1::Action& action) {
  v1::Drag* drag = action.mutable_drag();
  command
      .Value("path", "TARGET", "Two points or more as X,Y in image pixels, or two elements",
             [drag](absl::string_view word) {
               if (!IsElementWord(word)) return Into(ParsePoint, drag->add_path())(word);
               if (!drag->to_element_id().empty())
                 return absl::InvalidArgumentError("takes two elements at most");
               return Into(ParseName, drag->element_id().empty()
                                          ? drag->mutable_element_id()
                                          : drag->mutable_to_element_id())(word);
             })
      .Repeated()
      .Required();
  AddButton(command, drag);
  AddModifiers(command, drag);
  command.Example("backseat drag 40,40 200,120 --observation ID");
}

void Type(Command command, v1::Action& action) {
  AddText(command, action.mutable_type_text()->mutable_text());
  command.Value("--secret", "NAME", "In place of a text, a stored secret for a password field",
                Into(ParseName, action.mutable_type_text()->mutable_secret()));
  command.Example("backseat type 'Hello, world' --app mousepad");
}

void Key(Command command, v1::Action& action) {
  v1::PressKey* key = action.mutable_press_key();
  command
      .Value("chord", "CHORD", "Such as Enter or ctrl+shift+t",
             Into(ParseName, key->mutable_chord()))
      .Required();
  command.Value("--hold", "SECONDS", "How long it stays down",
                Then(ParseSeconds, [key](const auto& time) { *key->mutable_hold() = time; }));
  command.Example("backseat key ctrl+s --app mousepad");
}

void ButtonDown(Command command, v1::Action& action) {
  v1::ButtonDown* down = action.mutable_button_down();
  command.Value("point", "X,Y", "In image pixels", Into(ParsePoint, down->mutable_point()))
      .Required();
  AddButton(command, down);
}

void ButtonUp(Command command, v1::Action& action) {
  v1::ButtonUp* up = action.mutable_button_up();
  command.Value("point", "X,Y", "Default: where the last action left the pointer",
                Then(ParsePoint, [up](const v1::Point& point) { *up->mutable_point() = point; }));
  AddButton(command, up);
}

void AddKeyName(Command command, std::string* key) {
  command.Value("key", "KEY", "One key or modifier", Into(ParseName, key)).Required();
}

void KeyDown(Command command, v1::Action& action) {
  AddKeyName(std::move(command), action.mutable_key_down()->mutable_key());
}

void KeyUp(Command command, v1::Action& action) {
  AddKeyName(std::move(command), action.mutable_key_up()->mutable_key());
}

void Wait(Command command, v1::Action& action) {
  command
      .Value("time", "SECONDS", "How long",
             Into(ParseSeconds, action.mutable_wait()->mutable_duration()))
      .Required();
}

void SetValue(Command command, v1::Action& action) {
  v1::SetValue* set = action.mutable_set_value();
  AddElement(command, set);
  command
      .Value("value", "VALUE", "Text, a number, true or false, or an option's name",
             Into(ParseText, set->mutable_value()))
      .Required();
  command.Example("backseat set-value slider:Volume 30 --app player");
}

void SelectText(Command command, v1::Action& action) {
  v1::SelectText* select = action.mutable_select_text();
  AddElement(command, select);
  command.Value("--start", "N", "In characters. Default: 0",
                Then(ParseWhole<uint32_t>, [select](uint32_t n) { select->set_start(n); }));
  command.Value("--end", "N", "One past the last character. Default: the end",
                Then(ParseWhole<uint32_t>, [select](uint32_t n) { select->set_end(n); }));
}

void InsertText(Command command, v1::Action& action) {
  v1::InsertText* insert = action.mutable_insert_text();
  AddElement(command, insert);
  AddText(command, insert->mutable_text());
  command.Value("--offset", "N", "In characters. Default: at the caret",
                Then(ParseWhole<uint32_t>, [insert](uint32_t n) { insert->set_offset(n); }));
}

void Increment(Command command, v1::Action& action) {
  AddElement(std::move(command), action.mutable_increment());
}

void Decrement(Command command, v1::Action& action) {
  AddElement(std::move(command), action.mutable_decrement());
}

void ContextMenu(Command command, v1::Action& action) {
  AddElement(std::move(command), action.mutable_show_context_menu());
}

void Perform(Command command, v1::Action& action) {
  v1::PerformAction* perform = action.mutable_perform_action();
  AddElement(command, perform);
  command
      .Value("name", "NAME", "One of the element's actions",
             Into(ParseName, perform->mutable_name()))
      .Required();
}

void Menu(Command command, v1::Action& action) {
  v1::SelectMenu* menu = action.mutable_select_menu();
  command
      .Value("path", "ITEM", "From the menu bar inwards",
             Then(ParseName, [menu](const std::string& item) { menu->add_path(item); }))
      .Repeated()
      .Required();
  command.Example("backseat menu File 'Save As' --app mousepad");
}

void ChooseFile(Command command, v1::Action& action) {
  v1::ChooseFile* choose = action.mutable_choose_file();
  command
      .Value("path", "PATH", "Absolute, on the desktop's machine",
             Into(ParseName, choose->mutable_path()))
      .Required();
  command.Value("--opener", "ELEMENT", "What to click first, to open the chooser",
                Into(ParseName, choose->mutable_element_id()));
  command.Example("backseat choose-file /srv/cv.pdf --opener button:Upload --app chromium");
}

absl::Status ReadBatch(absl::string_view path, v1::ActRequest& request) {
  ASSIGN_OR_RETURN(const std::string json, ReadNamed(path));
  if (!absl::StartsWith(absl::StripLeadingAsciiWhitespace(json), "[")) {
    return absl::InvalidArgumentError("must hold a JSON array of actions");
  }
  v1::ActRequest batch;
  const auto parsed = google::protobuf::util::JsonStringToMessage(
      absl::StrCat(R"({"actions":)", json, "}"), &batch);
  if (!parsed.ok()) {
    // The lines after the first quote the input, which may hold text to be typed.
    const std::string message = std::string(parsed.message());
    return absl::InvalidArgumentError("is not a batch: " + message.substr(0, message.find('\n')));
  }
  request.mutable_actions()->Swap(batch.mutable_actions());
  if (batch.ByteSizeLong() != 0) return absl::InvalidArgumentError("goes on after its array");
  return absl::OkStatus();
}

void AddBatch(CommandLine& line) {
  Command command = line.Add("Acting", "batch", "Run several actions under one lease");
  auto& flags = command.Keep<ActFlags>();
  command
      .Value("file", "FILE", "A JSON array of the API's actions; - is standard input",
             [&](absl::string_view path) { return ReadBatch(path, flags.request); })
      .Required();
  flags.AddTo(command);
  command.Example(
      R"(echo '[{"click": {"point": {"x": 90, "y": 70}}}, {"typeText": {"text": "Hi"}}]')"
      " |\n    backseat batch - --app mousepad");
  command.Runs([&] { return Act(flags); });
}

}  // namespace

void AddActionCommands(CommandLine& line) {
  const char* group = "Acting";
  const auto add = [&](const char* name, Words words, const char* description) {
    Command command = line.Add(group, name, description);
    auto& flags = command.Keep<ActFlags>();
    words(command, *flags.request.add_actions());
    flags.AddTo(command);
    command.Runs([&] { return Act(flags); });
  };
  add("click", Click, "Click a point or an element");
  add("move", Move, "Hover, or carry a held button");
  add("scroll", Scroll, "Turn the wheel");
  add("drag", Drag, "Press, pass through points, and release");
  add("type", Type, "Type text into the focused control");
  add("key", Key, "Press a key or a chord");
  add("button-down", ButtonDown, "Leave a button down, under the next lease");
  add("button-up", ButtonUp, "Release a held button");
  add("key-down", KeyDown, "Leave a key down, under the next lease");
  add("key-up", KeyUp, "Release a held key");
  add("wait", Wait, "Let time pass, keeping what is held");
  AddBatch(line);
  group = "Acting on elements";
  add("set-value", SetValue, "Replace an element's value");
  add("select-text", SelectText, "Select a range of text, or place the caret");
  add("insert-text", InsertText, "Add text to an element");
  add("increment", Increment, "Raise a value by one step");
  add("decrement", Decrement, "Lower a value by one step");
  add("context-menu", ContextMenu, "Open an element's context menu");
  add("perform", Perform, "Run one of the actions that an element offers");
  add("menu", Menu, "Pick a menu item by its path");
  add("choose-file", ChooseFile, "Give a path to a file chooser, and accept it");
}

}  // namespace backseat::cli
