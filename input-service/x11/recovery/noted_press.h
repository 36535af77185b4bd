#pragma once

#include <optional>
#include <span>
#include <vector>

#include "input-service/dispatch/recovery_notes.h"
#include "input-service/x11/recovery/note_seal.h"
#include "input-service/x11/routes/barriers.h"
#include "input-service/x11/routes/channel.h"

namespace backseat::x11 {

// A press that a killed run may not have released.
struct NotedPress {
  Route route;
  Toolkit toolkit;
  Reader reader;
  Stroke stroke;

  // Absent for another kind of note. Of sealed keys it gives one press, of keycode 0.
  static std::optional<NotedPress> From(const Note& note);
  // Each press that the note stands for.
  static std::vector<NotedPress> AllFrom(const Connection& x, const Note& note);
};

// Buttons and modifiers get a note each. All other keys share one, which is sealed.
std::vector<Note> NotesOfPresses(const NoteSeal& seal, Route route, Reader reader,
                                 std::span<const Stroke> presses);

}  // namespace backseat::x11
