#include "coordinator/observe/tree_reply.h"

#include "coordinator/observe/element_list.h"
#include "coordinator/observe/waiter.h"
#include "gmock/gmock.h"

namespace backseat {
namespace {

using ipc::v1::Node;

// Its name is also its identity.
Node Button(const std::string& name, uint32_t depth, double x = 110) {
  Node node;
  node.set_handle(name);
  node.set_depth(depth);
  node.mutable_element()->set_role("button");
  node.mutable_element()->set_name(name);
  *node.mutable_element()->mutable_bounds() = DesktopRect{x, 20, 40, 20}.ToProto();
  return node;
}

// Of a window at `left`, at half size.
Lease Seen(std::vector<Node> nodes, const Lease* previous = nullptr, double left = 100) {
  auto content = std::make_shared<ObservationContent>();
  content->nodes = std::move(nodes);
  auto info = std::make_shared<ObservationInfo>();
  if (previous != nullptr) info->last_element_number = previous->info->last_element_number;
  std::vector<const ObservationContent*> earlier;
  if (previous != nullptr) earlier.push_back(previous->content.get());
  NumberNodes(earlier, *info->last_element_number, *content);
  *info->frame.mutable_bounds() = DesktopRect{left, 0, 400, 300}.ToProto();
  *info->target.mutable_window()->mutable_bounds() = info->frame.bounds();
  info->frame.set_scale(0.5);
  info->options.tree.set_text(true);
  info->options.tree.set_diff(true);
  Lease lease;
  lease.info = info;
  lease.content = content;
  return lease;
}

v1::Observation Reply(const Lease& lease, const Lease* previous = nullptr) {
  return TreeReply(lease.content->nodes, *lease.info, previous);
}

TEST(TreeReplyTest, TheTextIsIndentedInImagePixelsAndAnAppCannotForgeALine) {
  const v1::Observation reply =
      Reply(Seen({Button("A", 0), Button("B\"\ne9 x", 1), Button("C", 1)}));
  EXPECT_EQ(reply.tree_text(),
            "e1 button \"A\" @5,10 20x10\n"
            " e2 button \"B\\\"\\ne9 x\" @5,10 20x10\n"
            " e3 button \"C\" @5,10 20x10\n");
  EXPECT_EQ(reply.elements(2).parent_id(), "e1");
}

TEST(TreeReplyTest, ElementsKeepTheirIdsAndADiffIgnoresTheWindowsOwnMove) {
  const Lease before = Seen({Button("Stays", 0), Button("Moves", 0), Button("Goes", 0)});
  const Lease after = Seen(
      {Button("Comes", 0, 210), Button("Stays", 0, 210), Button("Moves", 0, 230)}, &before, 200);
  EXPECT_EQ(Reply(after, &before).tree_diff().text(),
            "+ e4 button \"Comes\" @5,10 20x10\n"
            "~ e2 button \"Moves\" @15,10 20x10\n"
            "- e3 button \"Goes\" @5,10 20x10\n");
}

TEST(TreeReplyTest, ACutTreeFitsItsBudgetAndKeepsMostOfIt) {
  const Lease lease = Seen(std::vector<Node>(1000, Button("Same", 0)));
  std::vector<Node> nodes = lease.content->nodes;
  ASSERT_TRUE(CutToFit(20'000, *lease.info, nullptr, nodes));
  EXPECT_THAT(TreeReply(nodes, *lease.info, nullptr).ByteSizeLong(),
              testing::AllOf(testing::Gt(15'000U), testing::Le(20'000U)));
}

TEST(CropNodesTest, KeepsWhatIsInsideAndItsAncestors) {
  std::vector nodes{Button("Other root", 0, 900), Button("Root", 0, 900), Button("Aside", 1, 900),
                    Button("Parent", 1, 900),     Button("Inside", 2),    Button("After", 1, 900)};
  CropNodes({100, 0, 100, 100}, nodes);
  std::string names;
  for (const Node& node : nodes) names += node.element().name() + " ";
  EXPECT_EQ(names, "Root Parent Inside ");
}

TEST(ConditionsTest, AbsenceIsKnownOnlyFromACompleteTree) {
  ipc::v1::Tree tree;
  *tree.add_nodes() = Button("Saving", 0);
  const auto judge = [&](bool appears, const char* text) {
    v1::Condition condition;
    (appears ? *condition.mutable_text_appears() : *condition.mutable_text_disappears()) = text;
    return JudgeTree(condition, {}, tree).answer();
  };
  tree.set_quality(v1::TREE_QUALITY_TRUNCATED);
  EXPECT_EQ(judge(true, "SAV"), v1::WAIT_ANSWER_MET);
  EXPECT_EQ(judge(false, "saving"), v1::WAIT_ANSWER_NOT_MET);
  EXPECT_EQ(judge(true, "done"), v1::WAIT_ANSWER_CANNOT_TELL);
  EXPECT_EQ(judge(false, "done"), v1::WAIT_ANSWER_CANNOT_TELL);
  tree.set_quality(v1::TREE_QUALITY_COMPLETE);
  EXPECT_EQ(judge(true, "done"), v1::WAIT_ANSWER_NOT_MET);
  EXPECT_EQ(judge(false, "done"), v1::WAIT_ANSWER_MET);
  tree.mutable_nodes(0)->mutable_element()->add_states("unconfirmed");
  EXPECT_EQ(judge(true, "saving"), v1::WAIT_ANSWER_CANNOT_TELL);
  EXPECT_EQ(judge(false, "saving"), v1::WAIT_ANSWER_CANNOT_TELL);
  EXPECT_EQ(judge(false, "done"), v1::WAIT_ANSWER_MET);
  tree.mutable_nodes(0)->mutable_element()->add_states("truncated");
  EXPECT_EQ(judge(false, "done"), v1::WAIT_ANSWER_CANNOT_TELL);
}

}  // namespace
}  // namespace backseat
