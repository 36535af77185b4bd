#include "clients/console/web_guard.h"

#include "gtest/gtest.h"

namespace backseat::console {
namespace {

TEST(WebGuard, KnowsLoopbackOnAnyPortAndItsOwnName) {
  const WebGuard guard{"https://desk.example:8443", true, "s"};
  for (const char* host :
       {"127.0.0.1:9", "localhost", "[::1]:9", "[::1]", "DESK.example", "desk.example:1"}) {
    EXPECT_TRUE(guard.KnowsHost(host)) << host;
  }
  for (const char* host :
       {"", "other.example", "127.0.0.1.other.example", "localhost.other.example:9",
        "desk.example@other.example", "0.0.0.0:9"}) {
    EXPECT_FALSE(guard.KnowsHost(host)) << host;
  }
}

TEST(WebGuard, AnotherPortOfThisMachineIsAnotherPage) {
  const WebGuard guard{"http://127.0.0.1:4000", false, "s"};
  EXPECT_TRUE(guard.IsOwnPage("127.0.0.1:4000", "http://127.0.0.1:4000"));
  EXPECT_TRUE(guard.IsOwnPage("localhost:9000", "http://localhost:9000"));
  for (const char* origin : {"", "null", "http://127.0.0.1:4001", "https://127.0.0.1:4000"}) {
    EXPECT_FALSE(guard.IsOwnPage("127.0.0.1:4000", origin)) << origin;
  }
  EXPECT_FALSE(guard.IsOwnPage("other.example:4000", "http://other.example:4000"));
}

TEST(WebGuard, TakesOnlyTheWholeSecret) {
  const WebGuard guard{"", false, "secret"};
  EXPECT_TRUE(guard.HasSecret("Bearer secret"));
  for (const char* header : {"", "secret", "Bearer ", "Bearer secre", "Bearer secrets"})
    EXPECT_FALSE(guard.HasSecret(header)) << header;
  EXPECT_FALSE(WebGuard().HasSecret("Bearer "));
}

TEST(ParseOrigin, WritesItAsABrowserDoes) {
  EXPECT_EQ(*ParseOrigin("https://Desk.Example:443/"), "https://desk.example");
  EXPECT_EQ(*ParseOrigin("https://[::1]:8443"), "https://[::1]:8443");
  EXPECT_EQ(*ParseOrigin("http://localhost:9000"), "http://localhost:9000");
  for (const char* url :
       {"desk.example", "http://desk.example", "https://desk.example/console", "https://"}) {
    EXPECT_FALSE(ParseOrigin(url).ok()) << url;
  }
}

}  // namespace

}  // namespace backseat::console
