#include "input-service/x11/focus/key_trap.h"

#include <gtest/gtest.h>

#include "input-service/x11/devices/xtest_device.h"
#include "input-service/x11/screen_queries.h"
#include "tests/conformance/seams.h"

namespace backseat::x11 {
namespace {

constexpr xcb_keycode_t kLetterKey = 38;

bool IsListenedTo(const Connection& x, xcb_window_t window) {
  const auto attributes =
      x.Await(xcb_get_window_attributes_reply, xcb_get_window_attributes(x.get(), window));
  return attributes && (attributes->all_event_masks & XCB_EVENT_MASK_FOCUS_CHANGE) != 0;
}

void ShowAndFocus(const Connection& x, xcb_window_t window) {
  xcb_map_window(x.get(), window);
  xcb_set_input_focus(x.get(), XCB_INPUT_FOCUS_POINTER_ROOT, window, XCB_CURRENT_TIME);
  x.Sync();
}

int TakeKeyPresses(const Connection& x) {
  x.Sync();
  int presses = 0;
  while (const Owned<xcb_generic_event_t> event{xcb_poll_for_event(x.get())}) {
    if (event->response_type == XCB_KEY_PRESS) ++presses;
  }
  return presses;
}

TEST(KeyTrapTest, KeepsKeysFromANewWindowWhileItsOwnerIsBusy) {
  const auto guard = OpenInputConnection().value();
  const auto app = Connection::Open().value();
  const auto person = OpenInputConnection().value();
  const Wakeup wakeup;
  KeyTrap trap(*guard, wakeup, Connection::Open().value());
  const xcb_window_t target = CreateInputWindow(*app);
  app->Sync();
  trap.Set({target}, {});

  const xcb_window_t notes = CreateInputWindow(*person, XCB_EVENT_MASK_KEY_PRESS);
  person->Sync();
  const xcb_window_t dialog = CreateInputWindow(*app, XCB_EVENT_MASK_KEY_PRESS);
  ASSERT_TRUE(conformance::Eventually([&] { return IsListenedTo(*app, dialog); }));
  EXPECT_FALSE(trap.Has(notes));
  // As after a scan that began before the dialog was made.
  trap.Set({target}, {});
  guard->Sync();

  ShowAndFocus(*app, dialog);
  FakeInput(*person, XCB_KEY_PRESS, kLetterKey);
  FakeInput(*person, XCB_KEY_RELEASE, kLetterKey);
  EXPECT_EQ(TakeKeyPresses(*person), 0);
  ShowAndFocus(*person, notes);
  trap.Release();
  guard->Sync();
  EXPECT_EQ(TakeKeyPresses(*person), 1);
  EXPECT_EQ(TakeKeyPresses(*app), 0);

  trap.Set({}, {});
  guard->Sync();
  EXPECT_FALSE(IsListenedTo(*app, dialog));
}

}  // namespace
}  // namespace backseat::x11
