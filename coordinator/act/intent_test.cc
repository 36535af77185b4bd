#include "coordinator/act/intent.h"

#include <set>

#include "common/model/geometry.h"
#include "gmock/gmock.h"

namespace backseat {
namespace {

v1::ActionStatement Recorded(const v1::ActRequest& request) {
  return IntentOf("local", request, "key", {}).statement;
}

TEST(IntentTest, EqualTextsNeverHaveEqualDigests) {
  const std::string text = "The quick brown fox jumps over the lazy dog";
  v1::ActRequest request;
  request.add_actions()->mutable_type_text()->set_text(text);
  request.add_actions()->mutable_type_text()->set_text(text);
  request.add_actions()->mutable_set_value()->set_value(text);
  request.add_actions()->mutable_insert_text()->set_text(text);
  request.add_actions()->mutable_paste()->set_text(text);
  request.add_actions()->mutable_write_clipboard()->set_text(text);
  request.add_actions()->mutable_launch_app()->add_arguments(text);
  std::set<std::string> digests;
  for (const auto& [caller, id] : {std::pair("a", "bc"), {"a", "b"}, {"ab", "c"}, {"b", "bc"}}) {
    request.set_request_id(id);
    const v1::ActionStatement statement = IntentOf(caller, request, "key", {}).statement;
    EXPECT_THAT(statement.SerializeAsString(), testing::Not(testing::HasSubstr("quick")));
    digests.insert(statement.request_hmac());
    for (const v1::RecordedAction& recorded : statement.actions()) {
      EXPECT_EQ(recorded.text_length(), 43U);
      digests.insert(recorded.text_hmac());
    }
  }
  EXPECT_EQ(digests.size(), 4U * 8);
}

TEST(IntentTest, EveryKeyThatCanTypeIsRecordedAlike) {
  for (const char* key : {"s",        "S",        "shift+s",        "é",          " ",
                          "space",    "KP_Space", "exclam",         "KeyA",       "Digit1",
                          "KP_0",     "Numpad9",  "shift+KP_4",     "KP_Add",     "KP_Decimal",
                          "KP_Equal", "alt+e",    "option+shift+2", "ctrl+alt+q", "dead_acute"}) {
    v1::ActRequest request;
    request.add_actions()->mutable_press_key()->set_chord(key);
    request.add_actions()->mutable_key_down()->set_key(key);
    request.add_actions()->mutable_key_up()->set_key(key);
    const v1::ActionStatement statement = Recorded(request);
    std::vector<std::string> recorded;
    for (const auto& action : statement.actions()) recorded.push_back(action.SerializeAsString());
    std::vector<std::string> expected(3);
    v1::RecordedAction blank;
    blank.set_text_length(1);
    blank.mutable_action()->mutable_press_key();
    expected[0] = blank.SerializeAsString();
    blank.mutable_action()->mutable_key_down();
    expected[1] = blank.SerializeAsString();
    blank.mutable_action()->mutable_key_up();
    expected[2] = blank.SerializeAsString();
    EXPECT_EQ(recorded, expected) << key;
  }
}

TEST(IntentTest, ShortcutsAndKeysThatTypeNothingAreRecorded) {
  for (const char* chord :
       {"ctrl+s", "cmd+alt+i", "ctrl+KP_0", "Enter", "KP_Enter", "alt+F4", "F1", "shift"}) {
    v1::ActRequest request;
    request.add_actions()->mutable_press_key()->set_chord(chord);
    EXPECT_EQ(Recorded(request).actions(0).action().press_key().chord(), chord);
  }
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
