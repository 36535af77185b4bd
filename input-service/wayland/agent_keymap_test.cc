#include "input-service/wayland/agent_keymap.h"

#include <gtest/gtest.h>
#include <xkbcommon/xkbcommon.h>

#include <random>

#include "input-service/x11/devices/keysyms.h"

namespace backseat::wayland {
namespace {

// What an app would make of each key.
void ExpectReadBack(const AgentKeymap& keymap, std::span<const Key> keys) {
  xkb_context* context = xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES);
  xkb_keymap* compiled = xkb_keymap_new_from_string(
      context, keymap.Text().c_str(), XKB_KEYMAP_FORMAT_TEXT_V1, XKB_KEYMAP_COMPILE_NO_FLAGS);
  ASSERT_NE(compiled, nullptr);
  xkb_state* state = xkb_state_new(compiled);
  for (const Key& key : keys) {
    const AgentKeymap::Stroke stroke = keymap.Find(key).value_or(AgentKeymap::Stroke{});
    xkb_state_update_mask(state, stroke.shifted ? x11::MaskOf(Modifier::kShift) : 0, 0, 0, 0, 0, 0);
    EXPECT_EQ(xkb_state_key_get_one_sym(state, stroke.code + 8), x11::KeysymOf(key));
  }
  xkb_state_unref(state);
  xkb_keymap_unref(compiled);
  xkb_context_unref(context);
}

TEST(AgentKeymapTest, AsciiAndEveryNamedKeyNeedNoOtherKeymap) {
  std::vector<Key> keys{Modifier::kShift, Modifier::kControl, Modifier::kAlt, Modifier::kCommand};
  for (char32_t character = U' '; character <= U'~'; ++character) keys.emplace_back(character);
  for (int i = 0; i <= static_cast<int>(NamedKey::kF24); ++i)
    keys.emplace_back(static_cast<NamedKey>(i));
  AgentKeymap keymap;
  const std::string before = keymap.Text();
  EXPECT_EQ(keymap.Fit(keys, {}), keys.size());
  EXPECT_EQ(keymap.Text(), before);
  ExpectReadBack(keymap, keys);
}

TEST(AgentKeymapTest, AnyTextGoesInPartsAndAHeldKeyKeepsItsMeaning) {
  std::mt19937 random(1);
  std::vector<Key> text(2000);
  for (Key& key : text) {
    const std::array<char32_t, 4> starts{U'!', U'À', U'一', U'😀'};
    key = static_cast<char32_t>(starts.at(random() % 4) + (random() % 60));
  }
  AgentKeymap keymap;
  const Key held = U'1';
  const uint32_t code = keymap.Find(held).value().code;
  for (std::span<const Key> rest = text; !rest.empty();) {
    const size_t count = keymap.Fit(rest, {code});
    ASSERT_GE(count, std::min<size_t>(rest.size(), 46));
    ExpectReadBack(keymap, rest.first(count));
    EXPECT_EQ(keymap.Find(held), AgentKeymap::Stroke{code});
    rest = rest.subspan(count);
  }
}

}  // namespace

}  // namespace backseat::wayland
