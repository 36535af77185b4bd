#include "input-service/dispatch/keys/control_follower.h"

#include <gtest/gtest.h>

#include "input-service/elements/fake_accessibility.h"

namespace backseat {
namespace {

v1::Reason ReasonOf(const std::optional<Halt>& halt) { return halt.value_or(Halt{}).reason; }

class ControlFollowerTest : public testing::Test {
 protected:
  ControlFollowerTest() { Focus(field_); }

  Facts& AddField(const Handle& parent = "window") {
    Facts& field = app_.Add(parent, "textbox");
    field.states = {State::kEditable};
    field.abilities = {Ability::kSelectText};
    field.bounds = DesktopRect{10, 30.0 * app_.added, 200, 20};
    return field;
  }

  void Focus(const Facts& control) {
    for (auto& [handle, facts] : app_.elements) {
      facts.states.Set(State::kFocused, handle == control.handle);
    }
  }

  // Sends `keys`, after which the first field shows `shown` and `focus` has the focus.
  v1::Reason Type(std::u32string_view keys, const std::string& shown, const Facts& focus) {
    follower_.Add(keys);
    field_.text = shown;
    Focus(focus);
    return ReasonOf(follower_.Check(U' ', /*waits=*/true));
  }

  FakeApp app_;
  FakeAccessibility accessibility_{app_};
  Facts& field_ = AddField();
  // Each pause asks it, so it can make the time pass.
  const HaltCheck never_ = [this] {
    app_.clock.Advance(std::chrono::milliseconds(100));
    return NeverHalt();
  };
  ControlFollower follower_{std::make_unique<FocusReader>(accessibility_, v1::Window(), app_.clock),
                            field_.handle, app_.clock, never_};
};

TEST_F(ControlFollowerTest, TextThatReadsBackIsVerified) {
  EXPECT_FALSE(follower_.Resume());
  EXPECT_EQ(Type(U"word", "word", field_), v1::REASON_UNSPECIFIED);
  EXPECT_FALSE(follower_.Finish());
  EXPECT_TRUE(follower_.verified());
  EXPECT_FALSE(follower_.unchecked());
}

TEST_F(ControlFollowerTest, AFocusThatIsNamedAMomentLateIsFollowed) {
  field_.states.Set(State::kFocused, false);
  const HaltCheck focus_meanwhile = [this] {
    Focus(field_);
    return NeverHalt();
  };
  ControlFollower follower(std::make_unique<FocusReader>(accessibility_, v1::Window(), app_.clock),
                           "", app_.clock, focus_meanwhile);
  EXPECT_FALSE(follower.Resume());
  EXPECT_FALSE(follower.unchecked());
}

TEST_F(ControlFollowerTest, AMoveToAButtonHaltsAndCountsWhatStrayed) {
  follower_.Adopt();
  EXPECT_EQ(Type(U"words", "wor", app_.Add("window", "button")), v1::REASON_FOCUS_CHANGED);
  EXPECT_EQ(follower_.strayed(), 2U);
}

TEST_F(ControlFollowerTest, TabMayReachAButtonButEnterMayNot) {
  const Facts& button = app_.Add("window", "button");
  follower_.Adopt();
  EXPECT_EQ(Type(U"\t", "", button), v1::REASON_UNSPECIFIED);
  Focus(field_);
  follower_.Adopt();
  EXPECT_EQ(Type(U"\n", "", button), v1::REASON_FOCUS_CHANGED);
}

TEST_F(ControlFollowerTest, TabDoesNotLeadIntoADialog) {
  follower_.Adopt();
  EXPECT_EQ(Type(U"\t", "", AddField(app_.Add("window", "dialog").handle)),
            v1::REASON_FOCUS_CHANGED);
}

TEST_F(ControlFollowerTest, ABoxOfACodePassesTheTypingOnOnlyIfItDroppedNothing) {
  const Facts& next = AddField();
  follower_.Adopt();
  EXPECT_EQ(Type(U"4", "4", next), v1::REASON_UNSPECIFIED);

  field_.text.clear();
  Focus(field_);
  follower_.Adopt();
  EXPECT_EQ(Type(U"4", "4", field_), v1::REASON_UNSPECIFIED);
  EXPECT_EQ(Type(U"2", "4", next), v1::REASON_FOCUS_CHANGED);
}

TEST_F(ControlFollowerTest, AControlOnATabLeftBehindHasLostTheFocusThoughItClaimsIt) {
  app_.quirks.fills_in_late = true;
  follower_.Adopt();
  app_.elements.at("window").children.clear();
  EXPECT_EQ(Type(U"word", "word", field_), v1::REASON_FOCUS_CHANGED);
}

TEST_F(ControlFollowerTest, ASelectedCompletionIsDroppedBeforeEnterOrElseHalts) {
  for (const bool obeys : {true, false}) {
    field_.text.clear();
    app_.selection = {};
    follower_.Adopt();
    follower_.set_press_delete([&] {
      if (obeys) field_.text = "second";
      return NeverHalt();
    });
    follower_.Add(U"second");
    field_.text = "secondary";
    app_.selection = {6, 9};
    EXPECT_EQ(ReasonOf(follower_.Check(U'\n', /*waits=*/true)),
              obeys ? v1::REASON_UNSPECIFIED : v1::REASON_NOT_APPLIED);
  }
}

TEST_F(ControlFollowerTest, ALastEnterThatCompletesAWordHalts) {
  field_.states.Set(State::kMultiline);
  field_.bounds = DesktopRect{0, 0, 300, 300};
  follower_.Adopt();
  EXPECT_EQ(Type(U"intern", "intern", field_), v1::REASON_UNSPECIFIED);
  follower_.Add(U"\n");
  field_.text = "international";
  EXPECT_EQ(ReasonOf(follower_.Finish()), v1::REASON_NOT_APPLIED);
  EXPECT_EQ(follower_.strayed(), 1U);
}

TEST_F(ControlFollowerTest, ATextFollowsItsParagraphOntoTheNextPage) {
  Facts& rest = AddField();
  field_.role = rest.role = "paragraph";
  follower_.Adopt();
  rest.text = "page";
  app_.selection = {4, 4};
  EXPECT_EQ(Type(U"on a new page", "on a new ", rest), v1::REASON_UNSPECIFIED);
}

TEST_F(ControlFollowerTest, AFieldThatNeverCameHaltsOnAPageAndLeavesAListUnchecked) {
  Focus(app_.Add("window", "document"));
  EXPECT_EQ(ReasonOf(follower_.AwaitField({.needs_field = true})), v1::REASON_FOCUS_CHANGED);
  EXPECT_FALSE(follower_.AwaitField({}));

  const Facts& list = app_.Add("window", "list");
  Focus(list);
  EXPECT_FALSE(follower_.AwaitField({.needs_field = true}));
  EXPECT_EQ(Type(U"name", "", list), v1::REASON_UNSPECIFIED);
  EXPECT_FALSE(follower_.Finish());
  EXPECT_TRUE(follower_.unchecked());
}

TEST_F(ControlFollowerTest, AnAppWithoutATreeIsNotWaitedFor) {
  app_.open_status = absl::NotFoundError("no tree");
  const Instant start = app_.clock.Now();
  EXPECT_FALSE(follower_.AwaitField({}));
  EXPECT_EQ(Type(U"word", "", field_), v1::REASON_UNSPECIFIED);
  EXPECT_FALSE(follower_.Finish());
  EXPECT_TRUE(follower_.unchecked());
  EXPECT_FALSE(follower_.verified());
  EXPECT_EQ(app_.clock.Now(), start);
}

}  // namespace
}  // namespace backseat
