#include <sstream>
#include <thread>
#include <vector>

#include "clients/mcp/stdio_server.h"
#include "gtest/gtest.h"

namespace backseat::mcp {
namespace {

// Has the tools "echo", and "hang", which runs until it is cancelled.
class FakeTools final : public Toolbox {
 public:
  std::string Instructions() const override { return "Be brief."; }
  Json List() const override { return Json::array({{{"name", "echo"}}}); }
  std::optional<Json> Call(const std::string& name, const Json& arguments,
                           const Cancellation& cancellation) const override {
    if (name != "echo" && name != "hang") return std::nullopt;
    while (name == "hang" && !cancellation.cancelled()) std::this_thread::yield();
    return Json{{"content", arguments}};
  }
};

std::vector<Json> Replies(const std::string& lines) {
  std::istringstream input(lines);
  std::stringstream output;
  ServeLines(FakeTools(), input, output);
  std::vector<Json> replies;
  for (std::string line; std::getline(output, line);) replies.push_back(Json::parse(line));
  return replies;
}

std::string Request(const std::string& method, const Json& params, int id = 1) {
  return Json{{"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", params}}.dump() + "\n";
}

std::string Handshake(const char* version = "2025-11-25") {
  return Request("initialize", {{"protocolVersion", version}});
}

Json Stateless(const char* version = "2026-07-28") {
  return {{"_meta",
           {{"io.modelcontextprotocol/protocolVersion", version},
            {"io.modelcontextprotocol/clientCapabilities", Json::object()}}}};
}

int ErrorOf(const std::string& lines) { return Replies(lines).back()["error"]["code"]; }

TEST(ProtocolTest, TheHandshakeEchoesAKnownVersionAndOtherwiseOffersTheLatest) {
  for (const char* version : {"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"}) {
    EXPECT_EQ(Replies(Handshake(version))[0]["result"]["protocolVersion"], version);
  }
  EXPECT_EQ(Replies(Handshake("2020-01-01"))[0]["result"]["protocolVersion"], "2025-11-25");
}

TEST(ProtocolTest, AStatelessRequestNeedsNoHandshakeButNamesItsVersion) {
  Json listed = Replies(Request("tools/list", Stateless()))[0]["result"];
  EXPECT_EQ(listed["resultType"], "complete");
  EXPECT_EQ(listed["cacheScope"], "private");
  EXPECT_EQ(ErrorOf(Request("tools/list", Json::object())), -32602);
  EXPECT_EQ(ErrorOf(Request("ping", Stateless())), -32601);
  Json error = Replies(Request("server/discover", Stateless("2031-01-01")))[0]["error"];
  EXPECT_EQ(error["code"], -32022);
  EXPECT_EQ(error["data"], Json::parse(R"({"supported":["2026-07-28"],"requested":"2031-01-01"})"));
}

TEST(ProtocolTest, EachBadMessageGetsItsErrorAndTheNextOneIsServed) {
  const std::pair<std::string, int> mistakes[] = {
      {"{not json\n", -32700},
      {"\"\xff\"\n", -32700},
      {std::string(100'000, '[') + std::string(100'000, ']') + "\n", -32700},
      {"7\n", -32600},
      {"[]\n", -32600},
      {"{\"id\":1,\"method\":5}\n", -32600},
      {Request("resources/list", {}), -32601},
      {Request("tools/call", 7), -32602},
      {Request("tools/call", {{"name", "resume"}}), -32602},
      {Request("tools/call", {{"name", "echo"}, {"arguments", 7}}), -32602},
  };
  for (const auto& [line, code] : mistakes) {
    std::vector<Json> replies = Replies(Handshake() + line + Request("ping", {}, 9));
    ASSERT_EQ(replies.size(), 3U);
    EXPECT_EQ(replies[replies[1]["id"] == 9 ? 2 : 1]["error"]["code"], code);
  }
}

TEST(ProtocolTest, TakesABomCrlfBlankLinesAndNoLastNewline) {
  const std::string ping = R"({"jsonrpc":"2.0","id":"a","method":"ping"})";
  std::vector<Json> replies = Replies("\xEF\xBB\xBF" + ping + "\r\n\r\n" + ping);
  ASSERT_EQ(replies.size(), 2U);
  for (Json& reply : replies) EXPECT_EQ(reply["result"], Json::object());
}

TEST(ProtocolTest, ABatchIsAnsweredInOneLineWithoutItsNotifications) {
  const std::vector<Json> replies = Replies(
      R"([{"jsonrpc":"2.0","id":1,"method":"ping"},{"jsonrpc":"2.0","method":"notifications/x"}])");
  EXPECT_EQ(Json(replies), Json::parse(R"([[{"jsonrpc":"2.0","id":1,"result":{}}]])"));
}

TEST(ProtocolTest, ACancelledCallEndsWithoutAReplyAndHoldsUpNoOther) {
  std::vector<Json> replies =
      Replies(Handshake() + Request("tools/call", {{"name", "hang"}}, 2) +
              Request("tools/call", {{"name", "echo"}}, 3) +
              R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}})");
  ASSERT_EQ(replies.size(), 2U);
  EXPECT_EQ(replies[1]["id"], 3);
}

}  // namespace
}  // namespace backseat::mcp
