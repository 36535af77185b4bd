#include "clients/cli/element_lookup.h"

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace backseat::cli {
namespace {

using testing::HasSubstr;

class ElementLookupTest : public testing::Test {
 protected:
  v1::Element& Add(const std::string& role, const std::string& name) {
    v1::Element& element = *seen_.add_elements();
    element.set_id(absl::StrCat("e", seen_.elements_size()));
    element.set_role(role);
    element.set_name(name);
    return element;
  }

  // The id, or else the error's message.
  std::string Find(absl::string_view word) const {
    const absl::StatusOr<std::string> id = LookUpElement(ParseElementQuery(word).value(), seen_);
    return id.value_or(std::string(id.status().message()));
  }

 private:
  v1::Observation seen_;
};

TEST_F(ElementLookupTest, AWholeNameBeatsAPartOfOne) {
  Add("button", "Save As");
  Add("button", "Save");
  EXPECT_EQ(Find("button:save"), "e2");
  EXPECT_EQ(Find(":as"), "e1");
}

TEST_F(ElementLookupTest, OneThatShowsBeatsOneThatDoesNot) {
  Add("button", "OK").add_states("offscreen");
  Add("button", "OK");
  EXPECT_EQ(Find("button:OK"), "e2");
}

TEST_F(ElementLookupTest, ARoleAloneNeverPicksAmongSeveral) {
  Add("textbox", "");
  Add("textbox", "Name: first");
  EXPECT_THAT(Find("textbox:"), HasSubstr("2 elements match"));
  EXPECT_EQ(Find("textbox:Name: first"), "e2");
  EXPECT_THAT(Find("button:Name"), HasSubstr("no element matches"));
}

}  // namespace
}  // namespace backseat::cli
