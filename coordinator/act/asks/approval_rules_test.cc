#include "coordinator/act/asks/approval_rules.h"

#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace backseat {
namespace {

template <typename Message>
Message FromText(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

class Checkout : public testing::Test {
 protected:
  bool Reaches(const std::string& steps) const {
    const auto proposal = FromText<v1::Proposal>(steps);
    return MayReach(rule_, proposal.steps(), {nodes_, complete_, focus_});
  }

  const ApprovalRule rule_{.name = "payments", .elements = {"pay*"}};
  std::vector<ipc::v1::Node> nodes_ = {
      FromText<ipc::v1::Node>(
          R"(element { role: "document" name: "Payment" bounds { width: 500 height: 500 } })"),
      FromText<ipc::v1::Node>(
          R"(depth: 1 element { role: "textbox" name: "Note" states: "editable" bounds { width: 90 height: 20 } })"),
      FromText<ipc::v1::Node>(
          R"(depth: 1 element { role: "button" name: "Pay now" bounds { y: 100 width: 90 height: 20 } })")};
  bool complete_ = true;
  const v1::Element* focus_ = &nodes_[1].element();
};

constexpr const char* kClickAside =
    "steps { action { click { point {} } } points { x: 300 y: 300 } }";

TEST_F(Checkout, APointCountsByWhatItLandsOn) {
  EXPECT_TRUE(Reaches("steps { action { click { point {} } } points { x: 5 y: 110 } }"));
  EXPECT_FALSE(Reaches("steps { action { move { point {} } } points { x: 5 y: 110 } }"));
  EXPECT_FALSE(Reaches(kClickAside));
}

TEST_F(Checkout, OnlyKeysThatEditAFieldAreFree) {
  EXPECT_FALSE(Reaches(
      R"(steps { action { type_text { text: "pay" } } } steps { action { press_key { chord: "Backspace" } } })"));
  EXPECT_TRUE(Reaches(R"(steps { action { type_text { text: "a\n" } } })"));
  EXPECT_TRUE(Reaches(R"(steps { action { press_key { chord: "alt+p" } } })"));
  focus_ = nullptr;
  EXPECT_TRUE(Reaches(R"(steps { action { type_text { text: " " } } })"));
}

TEST_F(Checkout, WhatCannotBeToldCounts) {
  EXPECT_TRUE(Reaches(std::string(kClickAside) + kClickAside));
  complete_ = false;
  EXPECT_TRUE(Reaches(kClickAside));
}

TEST_F(Checkout, AWindowWithoutTheElementTakesAnyKey) {
  nodes_.pop_back();
  EXPECT_FALSE(Reaches(R"(steps { action { press_key { chord: "Enter" } } })"));
  EXPECT_TRUE(Reaches(R"(steps { action { select_menu { path: "Order" path: "Pay…" } } })"));
}

}  // namespace

}  // namespace backseat
