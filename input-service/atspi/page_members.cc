#include "input-service/atspi/page_members.h"

#include "input-service/atspi/atspi_names.h"
#include "input-service/atspi/reference.h"

namespace backseat::atspi {

void PageMembers::NoteChild(const BusObject& parent, const BusObject& child) {
  links_[child.path].parent = parent.path;
}

// NOLINTNEXTLINE(misc-no-recursion): each call runs after the one before has returned.
void PageMembers::AskAbout(Bus& bus, const BusObject& object, bool is_document) {
  Link& link = links_[object.path];
  link.is_document = is_document;
  if (is_document || !link.parent.empty()) return;
  bus.Get(object, atspi::kAccessible, "Parent", [this, &bus, &link](Message& reply) {
    const BusObject parent = reply.Object();
    if (!IsObject(parent) || parent.path == atspi::kRootPath) return;
    link.parent = parent.path;
    bus.Call(parent, atspi::kAccessible, "GetRole", [this, &bus, parent](Message& role) {
      AskAbout(bus, parent, absl::string_view(RoleOf(role.Integer()).aria) == "document");
    });
  });
}

bool PageMembers::Contains(const BusObject& object) const {
  auto link = links_.find(object.path);
  for (size_t steps = 0; link != links_.end() && steps < links_.size(); ++steps) {
    if (link->second.is_document) return true;
    link = links_.find(link->second.parent);
  }
  return false;
}

}  // namespace backseat::atspi
