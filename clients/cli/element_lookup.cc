#include "clients/cli/element_lookup.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "clients/cli/describe.h"
#include "common/base/utf8.h"
#include "common/model/elements.h"

namespace backseat::cli {
namespace {

constexpr size_t kMostListed = 10;

bool Shows(const v1::Element& element) {
  return !HasState(element, "hidden") && !HasState(element, "offscreen");
}

}  // namespace

std::optional<v1::ElementQuery> ParseElementQuery(absl::string_view word) {
  const size_t colon = word.find(':');
  if (colon == absl::string_view::npos) return std::nullopt;
  v1::ElementQuery query;
  query.set_role(std::string(word.substr(0, colon)));
  query.set_name(std::string(word.substr(colon + 1)));
  return query;
}

absl::StatusOr<std::string> LookUpElement(const v1::ElementQuery& query,
                                          const v1::Observation& seen) {
  const std::string asked = Quote(absl::StrCat(query.role(), ":", query.name()));
  std::map<std::pair<bool, bool>, std::vector<const v1::Element*>> by_rank;
  for (const v1::Element& element : seen.elements()) {
    if (!Matches(query, element)) continue;
    const bool whole = !query.name().empty() && FoldCase(element.name()) == FoldCase(query.name());
    by_rank[{whole, Shows(element)}].push_back(&element);
  }
  if (by_rank.empty()) {
    const std::string& problem = seen.tree_problem().message();
    return absl::NotFoundError(
        absl::StrCat("no element matches ", asked, "; ",
                     problem.empty() ? "`backseat observe --tree` lists them" : problem));
  }
  const std::vector<const v1::Element*>& best = by_rank.rbegin()->second;
  if (best.size() == 1) return best.front()->id();
  std::string message = absl::StrCat(best.size(), " elements match ", asked,
                                     "; say more, or observe first and give an id");
  for (size_t i = 0; i < std::min(best.size(), kMostListed); ++i) {
    absl::StrAppend(&message, "\n  ", Describe(*best[i]));
  }
  return absl::FailedPreconditionError(message);
}

void SetElementId(v1::Action& action, const std::string& id) {
  const auto* kind = v1::Action::descriptor()->FindFieldByNumber(action.kind_case());
  google::protobuf::Message* body = v1::Action::GetReflection()->MutableMessage(&action, kind);
  body->GetReflection()->SetString(body, kind->message_type()->FindFieldByName("element_id"), id);
}

}  // namespace backseat::cli
