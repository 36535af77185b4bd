#include <algorithm>
#include <thread>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "input-service/dispatch/held_input.h"
#include "input-service/dispatch/planner.h"
#include "tests/conformance/seams.h"
#include "tests/conformance/test_window.h"

namespace backseat::conformance {
namespace {

using ::testing::ElementsAre;

// Points are on the desktop.
v1::Action Click(DesktopPoint point, v1::Button button = v1::BUTTON_LEFT, uint32_t count = 1) {
  v1::Action action;
  *action.mutable_click()->mutable_point() = point.ToProto();
  action.mutable_click()->set_button(button);
  action.mutable_click()->set_count(count);
  return action;
}

v1::Action Scroll(DesktopPoint point, int dy) {
  v1::Action action;
  *action.mutable_scroll()->mutable_point() = point.ToProto();
  action.mutable_scroll()->set_dy(dy);
  return action;
}

v1::Action Type(const std::string& text) {
  v1::Action action;
  action.mutable_type_text()->set_text(text);
  return action;
}

void ThrowIf(const std::optional<Halt>& halt) {
  if (halt) throw std::runtime_error("halted: " + halt->message);
}

// The window is under another app's, which has the keyboard where opening a window takes it.
class InputSeamTest : public ::testing::Test {
 protected:
  static constexpr Box kBounds{120, 140, 320, 200};

  TargetState Look(const TestWindow& window) {
    const std::optional<TargetState> state = seam_.Look(window.target());
    if (!state) throw std::runtime_error("the window is gone");
    return *state;
  }

  // Makes the calls to a sink in the order that a batch does.
  void Perform(const TestWindow& window, const v1::Action& action,
               v1::Delivery delivery = v1::DELIVERY_BACKGROUND) {
    const TargetState state = Look(window);
    const Route route = delivery == v1::DELIVERY_FOREGROUND
                            ? Route::kForeground
                            : ProvenRoute(state.quirks, action).value_or(Route::kSentEvent);
    const Pace pace = PaceOf(route, state.quirks, {});
    const std::vector<Event> events =
        PlanEvents(action, pace, DesktopPoint::From, state.bounds.Center()).value();
    ipc::v1::Batch request;
    *request.mutable_target() = window.target();
    const std::unique_ptr<Visit> visit = seam_.BeginVisit(request, NeverHalt);
    HeldInput held_input(seam_, window.target());
    EventSink& sink = held_input.sink(route);
    ThrowIf(sink.Vet(events, state));
    sink.Prepare(state);
    for (std::span<const Event> rest(events); !rest.empty();) {
      EXPECT_NE(sink.AwaitApp(kWaitLimit, NeverHalt), AppResponse::kUnresponsive);
      std::span<const Event> burst(rest.begin(), std::ranges::find_if(rest, &Event::IsPacing));
      const size_t offered = std::max<size_t>(burst.size(), 1);
      if (burst.empty()) {
        std::this_thread::sleep_for(rest.front().pause);
      } else {
        ThrowIf(held_input.Send(route, burst, state, NeverHalt));
      }
      rest = rest.subspan(offered - burst.size());
    }
    EXPECT_NE(sink.AwaitApp(kWaitLimit, NeverHalt), AppResponse::kUnresponsive);
  }

  // Events come in order, so a click of its own shows that the cover had none before.
  void ExpectTheCoverGotNothing() {
    Perform(cover_, Click(cover_.At(101, 122)));
    EXPECT_THAT(cover_.Events(2), ElementsAre("down left 1 2", "up left 1 2"));
  }

  WindowSystem& seam_ = TheSeams().input;
  TestWindow window_{kBounds, 0xd07020};
  TestWindow cover_{{100, 120, 500, 300}, 0x309090};
};

TEST_F(InputSeamTest, ALookAgreesWithTheCaptureSeamAndFollowsTheWindow) {
  const TargetState state = Look(window_);
  EXPECT_EQ(state.bounds, window_.At(kBounds));
  EXPECT_TRUE(state.shown);
  EXPECT_FALSE(state.blocked);
  EXPECT_TRUE(state.popups.empty());
  window_.Place({200, 180, 400, 160});
  EXPECT_TRUE(Eventually([&] { return Look(window_).bounds == window_.At({200, 180, 400, 160}); }));

  ipc::v1::Target display;
  *display.mutable_display() = TheSeams().capture.ReadFacts().value().displays(0);
  EXPECT_EQ(
      seam_.Look(display).value_or(TargetState()).bounds,
      Has(v1::CAPABILITY_DISPLAYS) ? DesktopRect::From(display.display().bounds()) : DesktopRect());
}

TEST_F(InputSeamTest, AWindowThatIsHiddenGoneOrAnotherProcesssIsNotShown) {
  ipc::v1::Target stale = window_.target();
  stale.mutable_window()->set_process_generation(stale.window().process_generation() + 1);
  EXPECT_FALSE(seam_.Look(stale));
  window_.Hide();
  EXPECT_TRUE(Eventually([&] {
    const std::optional<TargetState> state = seam_.Look(window_.target());
    return !state || !state->shown;
  }));
  cover_.Quit();
  EXPECT_TRUE(Eventually([&] { return !seam_.Look(cover_.target()); }));
}

TEST_F(InputSeamTest, BackgroundClicksReachACoveredWindowAtTheirPoints) {
  Perform(window_, Click(window_.At(150, 160)));
  Perform(window_, Click(window_.At(430, 330), v1::BUTTON_RIGHT));
  Perform(window_, Click(window_.At(125, 300), v1::BUTTON_LEFT, 2));
  EXPECT_THAT(
      window_.Events(8),
      ElementsAre("down left 30 20", "up left 30 20", "down right 310 190", "up right 310 190",
                  "down left 5 160", "up left 5 160", "down left 5 160", "up left 5 160"));
  ExpectTheCoverGotNothing();
}

TEST_F(InputSeamTest, ABackgroundDragEndsWhereItsPathDoes) {
  v1::Action action;
  action.mutable_drag()->set_button(v1::BUTTON_LEFT);
  for (const DesktopPoint point : {window_.At(150, 160), window_.At(300, 250)}) {
    *action.mutable_drag()->add_path() = point.ToProto();
  }
  Perform(window_, action);
  EXPECT_THAT(window_.Events(2), ElementsAre("down left 30 20", "up left 180 110"));
  ExpectTheCoverGotNothing();
}

TEST_F(InputSeamTest, APositiveScrollIsDown) {
  Perform(window_, Scroll(window_.At(200, 200), 1));
  Perform(window_, Scroll(window_.At(200, 200), -1));
  EXPECT_THAT(window_.Events(2), ElementsAre("wheel down", "wheel up"));
  ExpectTheCoverGotNothing();
}

TEST_F(InputSeamTest, BackgroundTextArrivesAndLeavesTheKeyboardWhereItWas) {
  // Opening a window may move the keyboard a moment after it is shown.
  if (Has(v1::CAPABILITY_FOREGROUND_INPUT)) {
    Perform(cover_, Type("x"), v1::DELIVERY_FOREGROUND);
    ASSERT_THAT(cover_.Events(1), ElementsAre("key x"));
  }
  ASSERT_TRUE(Eventually([&] { return seam_.FocusedWindow() == cover_.id(); }));
  Perform(window_, Type("aB1!"));
  EXPECT_THAT(window_.Events(4), ElementsAre("key a", "key B", "key 1", "key !"));
  EXPECT_EQ(seam_.FocusedWindow(), cover_.id());
}

TEST_F(InputSeamTest, APopupIsSeenAndTakesTheClicksThatLandOnIt) {
  constexpr Box kPopup{400, 200, 100, 180};
  window_.OpenPopup(kPopup, 0x803080);
  ASSERT_TRUE(Eventually([&] { return Look(window_).popups.size() == 1; }));
  EXPECT_EQ(Look(window_).popups.front().bounds, window_.At(kPopup));
  EXPECT_TRUE(Look(cover_).popups.empty());
  Perform(window_, Click(window_.At(410, 220)));
  EXPECT_THAT(window_.Events(2), ElementsAre("popup down left 10 20", "popup up left 10 20"));
}

TEST_F(InputSeamTest, ForegroundInputBringsTheWindowToTheFrontOrIsRefused) {
  if (!Has(v1::CAPABILITY_FOREGROUND_INPUT)) {
    EXPECT_THROW(Perform(window_, Type("z"), v1::DELIVERY_FOREGROUND), std::runtime_error);
    ExpectTheCoverGotNothing();
    return;
  }
  Perform(window_, Click(window_.At(150, 160)), v1::DELIVERY_FOREGROUND);
  Perform(window_, Type("z"), v1::DELIVERY_FOREGROUND);
  EXPECT_THAT(window_.Events(3), ElementsAre("down left 30 20", "up left 30 20", "key z"));
  EXPECT_EQ(seam_.FocusedWindow(), window_.id());
  ExpectTheCoverGotNothing();
}

TEST(CapabilitiesTest, TheDevicesCanBeBorrowedJustWhereThatIsListed) {
  EXPECT_EQ(TheSeams().input.WatchPerson({}) != nullptr,
            std::ranges::count(TheSeams().input_capabilities, v1::CAPABILITY_BORROWED_INPUT) == 1);
}

}  // namespace
}  // namespace backseat::conformance
