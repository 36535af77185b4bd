#include "common/x11/owners.h"

#include <xcb/res.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/utf8.h"
#include "common/os/files.h"

namespace backseat::x11 {

Owners::Owners(const Connection& x) : x_(x) {
  const xcb_res_client_id_spec_t every_client{XCB_NONE, XCB_RES_CLIENT_ID_MASK_LOCAL_CLIENT_PID};
  const auto reply =
      x.Await(xcb_res_query_client_ids_reply, xcb_res_query_client_ids(x.get(), 1, &every_client));
  if (!reply) return;
  for (auto ids = xcb_res_query_client_ids_ids_iterator(reply.get()); ids.rem > 0;
       xcb_res_client_id_value_next(&ids)) {
    if (ids.data->length == 0) continue;
    pid_by_client_[x.ClientOf(ids.data->spec.client)] =
        static_cast<int32_t>(*xcb_res_client_id_value_value(ids.data));
  }
}

Process Owners::Of(xcb_window_t window) {
  const int32_t pid = pid_by_client_[x_.ClientOf(window)];
  uint64_t& generation = generation_by_pid_[pid];
  if (pid != 0 && generation == 0) generation = StartTicks(pid);
  return {pid, generation};
}

std::set<int32_t> Owners::Pids() const {
  std::set<int32_t> pids;
  for (const auto& [client, pid] : pid_by_client_) {
    if (pid != 0) pids.insert(pid);
  }
  return pids;
}

const std::string& Owners::Executable(int32_t pid) {
  const auto [known, is_new] = executable_by_pid_.try_emplace(pid);
  if (is_new && pid != 0) known->second = ExecutableOf(pid);
  return known->second;
}

}  // namespace backseat::x11
