#include "input-service/commands/x11/clipboard_heir.h"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <filesystem>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/files.h"
#include "common/status_macros.h"
#include "common/stop_signals.h"
#include "common/x11/property.h"
#include "input-service/commands/clipboard.h"
#include "input-service/commands/read_back.h"
#include "input-service/commands/x11/app_keys.h"
#include "input-service/commands/x11/selection_owner.h"
#include "input-service/x11/event_reader.h"
#include "input-service/x11/spawn_detached.h"

namespace backseat::x11 {
namespace {

constexpr const char* kHeirName = "backseat-heir";
// On the owner's window: the heir's, once that is ready.
constexpr const char* kHeirProperty = "_BACKSEAT_HEIR";
constexpr Duration kPatienceForHeir = std::chrono::seconds(2);

// Before each format's bytes.
struct FormatHeader {
  xcb_atom_t target;
  xcb_atom_t type;
  uint32_t format;
  uint32_t size;
};

// Leaves out a format that was not written whole.
SelectionContent ParseBequest(absl::string_view bytes) {
  SelectionContent content;
  for (FormatHeader header{}; bytes.size() >= sizeof(header); bytes.remove_prefix(header.size)) {
    std::memcpy(&header, bytes.data(), sizeof(header));
    bytes.remove_prefix(sizeof(header));
    if (bytes.size() < header.size) break;
    content[header.target] = std::make_shared<const SelectionData>(
        SelectionData{header.type, static_cast<uint8_t>(header.format),
                      std::string(bytes.substr(0, header.size))});
  }
  return content;
}

void Serve(const Connection& x, SelectionOwner& owner, const SelectionOwner::Offer& offer) {
  while (const Owned<xcb_generic_event_t> event{xcb_wait_for_event(x.get())}) {
    if (EventReader::As<xcb_selection_clear_event_t>(*event, XCB_SELECTION_CLEAR) != nullptr)
      return;
    if (const auto* request =
            EventReader::As<xcb_selection_request_event_t>(*event, XCB_SELECTION_REQUEST)) {
      owner.Answer(*request, offer);
    } else if (const auto* change =
                   EventReader::As<xcb_property_notify_event_t>(*event, XCB_PROPERTY_NOTIFY)) {
      owner.Continue(*change);
    }
    xcb_flush(x.get());
  }
}

absl::Status RunHeir(xcb_window_t testator, const std::string& memory_path) {
  const UniqueFd memory(open(memory_path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!memory.valid()) return absl::ErrnoToStatus(errno, "cannot open the clipboard's memory");
  ASSIGN_OR_RETURN(const auto x, Connection::Open());
  SelectionOwner owner(*x);
  const uint32_t events = XCB_EVENT_MASK_STRUCTURE_NOTIFY;
  if (!x->Succeeded(
          xcb_change_window_attributes_checked(x->get(), testator, XCB_CW_EVENT_MASK, &events))) {
    return absl::OkStatus();
  }
  const xcb_window_t window = owner.window();
  xcb_change_property(x->get(), XCB_PROP_MODE_REPLACE, testator, x->Atom(kHeirProperty),
                      XCB_ATOM_WINDOW, 32, 1, &window);
  xcb_flush(x->get());
  while (const Owned<xcb_generic_event_t> event{xcb_wait_for_event(x->get())}) {
    if (EventReader::As<xcb_destroy_notify_event_t>(*event, XCB_DESTROY_NOTIFY) == nullptr)
      continue;
    ASSIGN_OR_RETURN(std::string bytes, ReadFile(absl::StrCat("/proc/self/fd/", memory.get())));
    const SelectionOwner::Offer offer{ParseBequest(std::exchange(bytes, {}))};
    {
      const ServerGrab alone(*x);
      if (offer.content.empty() || OwnerOf(*x, x->Atom("CLIPBOARD")) != XCB_NONE) break;
      owner.Claim(XCB_CURRENT_TIME);
    }
    Serve(*x, owner, offer);
    break;
  }
  return absl::OkStatus();
}

}  // namespace

void ClipboardHeir::Bequeath(const SelectionContent& content,
                             const std::vector<AppIdentity>& origin) {
  if (content != content_) Revoke();
  if (content.empty()) return;
  const absl::Status done = [&]() -> absl::Status {
    RETURN_IF_ERROR(Start());
    SetOrigin(x_, Property(x_, owner_, kHeirProperty).ValueOr(XCB_NONE), origin);
    if (content == content_) return absl::OkStatus();
    content_ = content;
    for (const auto& [target, data] : content) {
      const FormatHeader header{target, data->type, data->format,
                                static_cast<uint32_t>(data->bytes.size())};
      RETURN_IF_ERROR(WriteAll(memory_.get(),
                               {reinterpret_cast<const char*>(&header), sizeof(header)}, "memory"));
      RETURN_IF_ERROR(WriteAll(memory_.get(), data->bytes, "memory"));
    }
    return absl::OkStatus();
  }();
  if (!done.ok()) spdlog::warn("the clipboard will end with this service: {}", done.ToString());
}

void ClipboardHeir::Revoke() {
  if (content_.empty()) return;
  content_.clear();
  if (ftruncate(memory_.get(), 0) != 0 || lseek(memory_.get(), 0, SEEK_SET) != 0) {
    spdlog::warn("the heir's memory cannot be cleared");
  }
}

absl::Status ClipboardHeir::Start() {
  if (pid_ != 0 && waitpid(pid_, nullptr, WNOHANG) == 0) return absl::OkStatus();
  pid_ = 0;
  if (!memory_.valid()) memory_ = UniqueFd(memfd_create("backseat-clipboard", MFD_CLOEXEC));
  if (!memory_.valid()) return absl::ErrnoToStatus(errno, "no shared memory");
  xcb_delete_property(x_.get(), owner_, x_.Atom(kHeirProperty));
  x_.Sync();
  ASSIGN_OR_RETURN(pid_, SpawnDetached("/proc/self/exe",
                                       {kHeirName, absl::StrCat(owner_),
                                        absl::StrCat("/proc/", getpid(), "/fd/", memory_.get())}));
  if (AwaitEffect(kPatienceForHeir, NeverHalt,
                  [&] { return Property(x_, owner_, kHeirProperty).exists(); })) {
    return absl::OkStatus();
  }
  return absl::UnavailableError("its heir has not started");
}

}  // namespace backseat::x11

namespace backseat {

std::optional<int> RunClipboardHeirIfAsked(const std::vector<std::string>& command_line) {
  xcb_window_t testator = XCB_NONE;
  if (command_line.size() != 3 || command_line[0] != x11::kHeirName ||
      !absl::SimpleAtoi(command_line[1], &testator)) {
    return std::nullopt;
  }
  prctl(PR_SET_NAME, x11::kHeirName);
  // It may live for long, so it can be ended, and keeps no folder from being unmounted.
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  std::error_code ignored;
  std::filesystem::current_path("/", ignored);
  return ExitCodeFor(x11::RunHeir(testator, command_line[2]));
}

}  // namespace backseat
