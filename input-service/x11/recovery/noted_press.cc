#include "input-service/x11/recovery/noted_press.h"

#include <array>
#include <set>

namespace backseat::x11 {
namespace {

// A sealed set of keycodes may follow them, one bit for each.
constexpr size_t kPressValues = 10;
constexpr size_t kKeycodes = 256;
constexpr size_t kKeysInWord = 64;

int64_t BitOfKey(size_t keycode) {
  return static_cast<int64_t>(uint64_t{1} << (keycode % kKeysInWord));
}

Note NoteOfPress(Route route, Reader reader, const Stroke& stroke) {
  return {"press",
          {static_cast<int>(route), static_cast<int>(reader.toolkit), reader.window, reader.pid,
           stroke.type, stroke.detail, stroke.sets, stroke.point.x, stroke.point.y, stroke.window}};
}

}  // namespace

std::optional<NotedPress> NotedPress::From(const Note& note) {
  const std::vector<int64_t>& v = note.values;
  if (note.kind != "press" || v.size() < kPressValues) return std::nullopt;
  return NotedPress{static_cast<Route>(v[0]),
                    static_cast<Toolkit>(v[1]),
                    {static_cast<xcb_window_t>(v[2]), static_cast<int32_t>(v[3])},
                    {.type = static_cast<uint8_t>(v[4]),
                     .detail = static_cast<uint8_t>(v[5]),
                     .sets = static_cast<uint16_t>(v[6]),
                     .point = {static_cast<int16_t>(v[7]), static_cast<int16_t>(v[8])},
                     .window = static_cast<xcb_window_t>(v[9])}};
}

std::vector<NotedPress> NotedPress::AllFrom(const Connection& x, const Note& note) {
  std::optional<NotedPress> press = From(note);
  if (!press) return {};
  if (note.values.size() == kPressValues) return {*press};
  const std::vector<int64_t> keys = NoteSeal::Open(x, std::span(note.values).subspan(kPressValues));
  std::vector<NotedPress> presses;
  for (size_t keycode = 0; keycode < std::min(kKeycodes, keys.size() * kKeysInWord); ++keycode) {
    if ((keys[keycode / kKeysInWord] & BitOfKey(keycode)) == 0) continue;
    press->stroke.detail = static_cast<uint8_t>(keycode);
    presses.push_back(*press);
  }
  return presses;
}

std::vector<Note> NotesOfPresses(const NoteSeal& seal, Route route, Reader reader,
                                 std::span<const Stroke> presses) {
  std::set<Note> notes;
  std::array<int64_t, kKeycodes / kKeysInWord> keys{};
  for (const Stroke& stroke : presses) {
    if (stroke.IsKey() && stroke.sets == 0) {
      keys.at(stroke.detail / kKeysInWord) |= BitOfKey(stroke.detail);
    } else {
      notes.insert(NoteOfPress(route, reader, stroke));
    }
  }
  std::vector<Note> all;
  if (keys != decltype(keys){}) {
    Note& note = all.emplace_back(
        NoteOfPress(route, reader, {.type = XCB_KEY_PRESS, .window = reader.window}));
    const std::vector<int64_t> sealed = seal.Seal(keys);
    note.values.insert(note.values.end(), sealed.begin(), sealed.end());
  }
  all.insert(all.end(), notes.begin(), notes.end());
  return all;
}

}  // namespace backseat::x11
