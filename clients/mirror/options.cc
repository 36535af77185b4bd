#include "clients/mirror/options.h"

#include <unistd.h>

#include <set>

#include "absl/strings/str_cat.h"

namespace backseat::mirror {

absl::Status CheckOptions(const Options& options) {
  if (std::set(options.windows.begin(), options.windows.end()).size() > kMostTiles) {
    return absl::InvalidArgumentError(
        absl::StrCat("a mirror shows ", kMostTiles, " windows at most; start a second one"));
  }
  if (!(options.edge >= kLeastEdge && options.edge <= kGreatestEdge)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the edge must be from ", kLeastEdge, " to ", kGreatestEdge, " points"));
  }
  if (options.attachment == Attachment::kChild && options.owners.size() != 1) {
    return absl::InvalidArgumentError("a child has one parent; give exactly one owner");
  }
  return absl::OkStatus();
}

absl::Status CheckOwner(const Options& options, uint64_t owner, std::optional<int32_t> pid) {
  if (!pid) {
    return absl::NotFoundError(
        absl::StrCat("there is no window ", owner, " to rest on; `backseat windows` lists them"));
  }
  if (options.attachment == Attachment::kChild && *pid != getpid()) {
    return absl::InvalidArgumentError("a child's owner must be a window of this process");
  }
  return absl::OkStatus();
}

}  // namespace backseat::mirror
