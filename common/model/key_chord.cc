#include "common/model/key_chord.h"

#include <utf8proc.h>

#include <algorithm>
#include <functional>
#include <map>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"

namespace backseat {
namespace {

#ifdef __APPLE__
constexpr Modifier kShortcutModifier = Modifier::kCommand;
#else
constexpr Modifier kShortcutModifier = Modifier::kControl;
#endif

struct Spellings {
  Key key;
  // Parted by spaces, each as Normalize leaves it.
  const char* names;
};

// clang-format off
constexpr Spellings kSpellings[] = {
    {Modifier::kShift, "shift shiftl shiftr shiftleft shiftright"},
    {Modifier::kControl, "ctrl control ctrll ctrlr controll controlr controlleft controlright"},
    {Modifier::kAlt, "alt option opt altl altr altleft altright"},
    {Modifier::kCommand, "cmd command super superl superr win windows os meta metal metar "
                         "metaleft metaright"},
    {kShortcutModifier, "mod controlormeta"},
    {NamedKey::kEnter, "enter return"},
    {NamedKey::kTab, "tab"},
    {NamedKey::kEscape, "escape esc"},
    {NamedKey::kBackspace, "backspace"},
    {NamedKey::kDelete, "delete del kpdelete"},
    {NamedKey::kInsert, "insert ins kpinsert"},
    {NamedKey::kHome, "home kphome"},
    {NamedKey::kEnd, "end kpend"},
    {NamedKey::kPageUp, "pageup pgup prior kppageup kpprior"},
    {NamedKey::kPageDown, "pagedown pgdn next kppagedown kpnext"},
    {NamedKey::kLeft, "left arrowleft leftarrow kpleft"},
    {NamedKey::kRight, "right arrowright rightarrow kpright"},
    {NamedKey::kUp, "up arrowup uparrow kpup"},
    {NamedKey::kDown, "down arrowdown downarrow kpdown"},
    {NamedKey::kCapsLock, "capslock"},
    {NamedKey::kNumLock, "numlock"},
    {NamedKey::kScrollLock, "scrolllock"},
    {NamedKey::kPrintScreen, "print printscreen prtsc"},
    {NamedKey::kPause, "pause break"},
    {NamedKey::kContextMenu, "menu contextmenu apps"},
    {NamedKey::kHelp, "help"},
    {NamedKey::kClear, "clear"},
    {NamedKey::kBrowserBack, "browserback xf86back"},
    {NamedKey::kBrowserForward, "browserforward xf86forward"},
    {NamedKey::kBrowserRefresh, "browserrefresh xf86refresh xf86reload"},
    {NamedKey::kVolumeUp, "volumeup audiovolumeup xf86audioraisevolume"},
    {NamedKey::kVolumeDown, "volumedown audiovolumedown xf86audiolowervolume"},
    {NamedKey::kVolumeMute, "volumemute audiovolumemute xf86audiomute"},
    {NamedKey::kMediaPlayPause, "mediaplaypause xf86audioplay"},
    {NamedKey::kMediaStop, "mediastop xf86audiostop"},
    {NamedKey::kMediaNext, "mediatracknext xf86audionext"},
    {NamedKey::kMediaPrevious, "mediatrackprevious xf86audioprev"},
    {NamedKey::kKeypadEnter, "kpenter numpadenter"},
    {NamedKey::kKeypadAdd, "kpadd numpadadd"},
    {NamedKey::kKeypadSubtract, "kpsubtract numpadsubtract"},
    {NamedKey::kKeypadMultiply, "kpmultiply numpadmultiply"},
    {NamedKey::kKeypadDivide, "kpdivide numpaddivide"},
    {NamedKey::kKeypadDecimal, "kpdecimal numpaddecimal"},
    {NamedKey::kKeypadEqual, "kpequal numpadequal"},
    {U' ', "space spacebar kpspace"},
    {U'!', "exclam"},       {U'"', "quotedbl"},         {U'#', "numbersign hash"},
    {U'$', "dollar"},       {U'%', "percent"},          {U'&', "ampersand"},
    {U'(', "parenleft"},    {U')', "parenright"},       {U'\'', "apostrophe quote quoteright"},
    {U'*', "asterisk"},     {U'+', "plus"},             {U',', "comma"},
    {U'.', "period dot"},   {U'/', "slash"},            {U'-', "minus hyphen dash"},
    {U':', "colon"},        {U';', "semicolon"},        {U'<', "less"},
    {U'=', "equal equals"}, {U'>', "greater"},          {U'?', "question"},
    {U'@', "at"},           {U'[', "bracketleft"},      {U'\\', "backslash"},
    {U']', "bracketright"}, {U'^', "asciicircum caret"}, {U'_', "underscore"},
    {U'{', "braceleft"},    {U'}', "braceright"},       {U'`', "grave backquote backtick quoteleft"},
    {U'|', "bar pipe"},     {U'~', "asciitilde tilde"},
};
// clang-format on

std::map<std::string, Key> ListKeys() {
  std::map<std::string, Key> keys;
  for (const Spellings& entry : kSpellings) {
    for (const absl::string_view name : absl::StrSplit(entry.names, ' ')) {
      keys.emplace(name, entry.key);
    }
  }
  for (int number = 1; number <= 24; ++number)
    keys[absl::StrCat("f", number)] = FunctionKey(number);
  for (int digit = 0; digit <= 9; ++digit) {
    keys[absl::StrCat("kp", digit)] = keys[absl::StrCat("numpad", digit)] = KeypadDigit(digit);
    keys[absl::StrCat("digit", digit)] = static_cast<char32_t>('0' + digit);
  }
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    keys[std::string("key") + letter] = static_cast<char32_t>(letter);
  }
  return keys;
}

// "Page_Up", "PageUp" and "page up" are one name.
std::string Normalize(absl::string_view name) {
  std::string normal = absl::AsciiStrToLower(name);
  std::erase_if(normal, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return normal;
}

std::optional<Key> KeyOfCharacter(char32_t character) {
  if (character == U'\n' || character == U'\r') return NamedKey::kEnter;
  if (character == U'\t') return NamedKey::kTab;
  const auto code_point = static_cast<utf8proc_int32_t>(character);
  if (utf8proc_category(code_point) == UTF8PROC_CATEGORY_CC) return std::nullopt;
  return static_cast<char32_t>(utf8proc_tolower(code_point));
}

std::optional<Key> FindKey(absl::string_view name) {
  // White space on its own is a key; around a name it is padding.
  if (const auto bare = absl::StripAsciiWhitespace(name); !bare.empty()) name = bare;
  if (const std::u32string text = DecodeUtf8(name); text.size() == 1)
    return KeyOfCharacter(text[0]);
  static const auto& keys = *new auto(ListKeys());
  const auto found = keys.find(Normalize(name));
  if (found == keys.end()) return std::nullopt;
  return found->second;
}

}  // namespace

bool CanTypeACharacter(const Chord& chord) {
  const auto holds = [&](Modifier one) { return std::ranges::count(chord.modifiers, one) != 0; };
  if (holds(Modifier::kCommand) || (holds(Modifier::kControl) && !holds(Modifier::kAlt))) {
    return false;
  }
  const auto* named = std::get_if<NamedKey>(&chord.key);
  if (named == nullptr) return std::holds_alternative<char32_t>(chord.key);
  return *named >= NamedKey::kKeypadAdd && *named <= NamedKey::kKeypad9;
}

absl::StatusOr<Key> ParseKey(absl::string_view name) {
  if (const std::optional<Key> key = FindKey(name)) return *key;
  return absl::InvalidArgumentError(
      "names no key; give one character, or a name such as Enter, Tab, Escape, Left, PageDown or "
      "F5, and send text with type_text");
}

absl::StatusOr<Modifier> ParseModifier(absl::string_view name) {
  const std::optional<Key> key = FindKey(name);
  if (key && std::holds_alternative<Modifier>(*key)) return std::get<Modifier>(*key);
  return absl::InvalidArgumentError("names no modifier; give shift, ctrl, alt, cmd or mod");
}

absl::StatusOr<Chord> ParseChord(absl::string_view text) {
  Chord chord;
  // A plus sign with nothing before it is the key, as in "ctrl++".
  for (size_t plus = text.find('+');
       plus != absl::string_view::npos && !absl::StripAsciiWhitespace(text.substr(0, plus)).empty();
       plus = text.find('+')) {
    const absl::StatusOr<Modifier> modifier = ParseModifier(text.substr(0, plus));
    if (!modifier.ok()) {
      return absl::InvalidArgumentError(
          "has something before a + that is not a modifier; give any of shift, ctrl, alt, cmd and "
          "mod, then one key, as in ctrl+shift+t");
    }
    if (std::ranges::count(chord.modifiers, *modifier) == 0) chord.modifiers.push_back(*modifier);
    text.remove_prefix(plus + 1);
  }
  ASSIGN_OR_RETURN(chord.key, ParseKey(text));
  if (const auto* modifier = std::get_if<Modifier>(&chord.key))
    std::erase(chord.modifiers, *modifier);
  return chord;
}

}  // namespace backseat
