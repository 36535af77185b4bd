#include "input-service/dispatch/route_choice.h"

#include <gtest/gtest.h>

namespace backseat {
namespace {

TEST(RouteChoiceTest, AnUnprovenRouteIsTakenOnlyByNameAndOnlyWhereNoneIsProven) {
  ipc::v1::Batch request;
  request.set_delivery(v1::DELIVERY_BACKGROUND);
  v1::Action text;
  text.mutable_type_text();
  EXPECT_EQ(BackgroundRoute(request, {}, text), std::nullopt);
  request.set_unproven_route("sent_event");
  EXPECT_EQ(BackgroundRoute(request, {}, text), Route::kSentEvent);
  EXPECT_EQ(BackgroundRoute(request, {.routes = {.keys = Route::kVirtualKeyboard}}, text),
            Route::kVirtualKeyboard);
}

}  // namespace
}  // namespace backseat
