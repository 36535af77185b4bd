#include "coordinator/act/intent.h"

#include "common/geometry.h"
#include "gmock/gmock.h"

namespace backseat {
namespace {

v1::ActionStatement Recorded(const v1::ActRequest& request) {
  return IntentOf("local", request, "key", {}).statement;
}

TEST(IntentTest, WhatWouldBeTypedIsRecordedOnlyAsALengthAndAKeyedDigest) {
  const std::string text = "The quick brown fox jumps over the lazy dog";
  v1::ActRequest request;
  request.add_actions()->mutable_type_text()->set_text(text);
  request.add_actions()->mutable_set_value()->set_value(text);
  request.add_actions()->mutable_insert_text()->set_text(text);
  const v1::ActionStatement statement = Recorded(request);
  EXPECT_THAT(statement.SerializeAsString(), testing::Not(testing::HasSubstr("quick")));
  for (const v1::RecordedAction& recorded : statement.actions()) {
    EXPECT_EQ(recorded.text_length(), 43U);
    EXPECT_EQ(recorded.text_hmac(),
              "f7bc83f430538424b13298e6aa6fb143ef4d59a14946175997479dbc2d1a3cd8");
  }
}

TEST(IntentTest, ShortcutsAreRecordedButKeysThatOnlyTypeAreNot) {
  v1::ActRequest request;
  for (const char* chord : {"ctrl+s", "Enter", "s", "shift+s"}) {
    request.add_actions()->mutable_press_key()->set_chord(chord);
  }
  std::vector<std::string> chords;
  const v1::ActionStatement statement = Recorded(request);
  for (const auto& recorded : statement.actions())
    chords.push_back(recorded.action().press_key().chord());
  EXPECT_THAT(chords, testing::ElementsAre("ctrl+s", "Enter", "", ""));
}

TEST(IntentTest, ALongPathIsThinnedAndKeepsItsEnds) {
  v1::ActRequest request;
  v1::Drag& drag = *request.add_actions()->mutable_drag();
  for (int i = 0; i < 10'000; ++i) *drag.add_path() = ImagePoint{1.0 * i, 2}.ToProto();
  const v1::RecordedAction recorded = Recorded(request).actions(0);
  ASSERT_EQ(recorded.action().drag().path_size(), 32);
  EXPECT_EQ(recorded.action().drag().path(0).x(), 0);
  EXPECT_EQ(recorded.action().drag().path(31).x(), 9999);
  EXPECT_EQ(recorded.path_length(), 10'000U);
}

}  // namespace
}  // namespace backseat
