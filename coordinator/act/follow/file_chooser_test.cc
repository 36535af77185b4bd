#include "coordinator/act/follow/file_chooser.h"

#include <gtest/gtest.h>

namespace backseat {
namespace {

TEST(FileChooserTest, ADesktopWithoutChoosersRefusesTheWholeBatch) {
  v1::ActRequest request;
  request.add_actions()->mutable_click();
  EXPECT_FALSE(WhyNoChooser(request, {v1::CAPABILITY_ELEMENTS}));
  request.add_actions()->mutable_choose_file()->set_path("/tmp/a.png");
  EXPECT_EQ(WhyNoChooser(request, {v1::CAPABILITY_ELEMENTS}).value_or(v1::ActionResult()).reason(),
            v1::REASON_ACTION_UNAVAILABLE);
  EXPECT_FALSE(WhyNoChooser(request, {v1::CAPABILITY_FILE_CHOOSERS}));
}

}  // namespace
}  // namespace backseat
