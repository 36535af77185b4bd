#include <set>

#include "common/model/key_chord.h"
#include "tests/fuzz/fuzzer.h"

void backseat::Fuzz(const std::string& bytes) {
  ParseKey(bytes).IgnoreError();
  ParseModifier(bytes).IgnoreError();
  const absl::StatusOr<Chord> chord = ParseChord(bytes);
  if (!chord.ok()) {
    Require(absl::IsInvalidArgument(chord.status()));
    return;
  }
  const std::set<Modifier> distinct(chord->modifiers.begin(), chord->modifiers.end());
  Require(distinct.size() == chord->modifiers.size());
}
