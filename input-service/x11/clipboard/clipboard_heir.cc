#include "input-service/x11/clipboard/clipboard_heir.h"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/os/files.h"
#include "common/os/main_loop.h"
#include "common/os/process.h"
#include "common/x11/events.h"
#include "common/x11/property.h"
#include "input-service/commands/clipboard.h"
#include "input-service/commands/read_back.h"
#include "input-service/x11/clipboard/app_keys.h"
#include "input-service/x11/clipboard/selection_owner.h"
#include "input-service/x11/recovery/watchdog_link.h"
#include "input-service/x11/x11_backend.h"

namespace backseat::x11 {
namespace {

constexpr const char* kHeirName = "backseat-heir";
// On the owner's window: the heir's, once that is ready.
constexpr const char* kHeirProperty = "_BACKSEAT_HEIR";
// On the owner's window: the bytes of AppKeys.
constexpr const char* kOwingProperty = "_BACKSEAT_OWING";
constexpr Duration kPatienceForHeir = std::chrono::seconds(2);
// Nothing announces that a process was suspended.
constexpr int kLookEveryMillis = 200;

// Before each format's bytes. One without a target has the source in place of a type.
struct FormatHeader {
  xcb_atom_t target;
  xcb_atom_t type;
  uint32_t format;
  uint32_t size;
};

// Leaves out a format that was not written whole.
SelectionOwner::Offer ParseBequest(absl::string_view bytes) {
  SelectionOwner::Offer offer{.content = {}};
  for (FormatHeader header{}; bytes.size() >= sizeof(header); bytes.remove_prefix(header.size)) {
    std::memcpy(&header, bytes.data(), sizeof(header));
    bytes.remove_prefix(sizeof(header));
    if (bytes.size() < header.size) break;
    if (header.target == XCB_ATOM_NONE) {
      offer.source = header.type;
      continue;
    }
    offer.content[header.target] = std::make_shared<const SelectionData>(
        SelectionData{header.type, static_cast<uint8_t>(header.format),
                      std::string(bytes.substr(0, header.size))});
  }
  return offer;
}

class Heir {
 public:
  Heir(const Connection& x, xcb_window_t testator, int memory)
      : x_(x), testator_(testator), memory_(memory), owner_(x), apps_(x) {}

  // Returns once the testator is gone and nothing is left to hold.
  void Run() {
    const pid_t service = getppid();
    if (!WatchWindow(x_, testator_)) return;
    ReadOwing();
    const xcb_window_t window = owner_.window();
    xcb_change_property(x_.get(), XCB_PROP_MODE_REPLACE, testator_, x_.Atom(kHeirProperty),
                        XCB_ATOM_WINDOW, 32, 1, &window);
    while (testator_ != XCB_NONE || HasContent()) {
      xcb_flush(x_.get());
      if (HandleEvents(x_, [this](const auto& event) { Handle(event); })) continue;
      if (xcb_connection_has_error(x_.get()) != 0) return;
      const Instant next_look = SystemClock().Now() + std::chrono::milliseconds(kLookEveryMillis);
      if (!AwaitEvents(x_, testator_ != XCB_NONE ? std::optional(next_look) : std::nullopt) &&
          !has_tried_ && IsSuspended(service)) {
        has_tried_ = true;
        StandIn();
      }
    }
  }

 private:
  bool HasContent() const { return !offer_.content.empty() || offer_.source != XCB_NONE; }

  SelectionOwner::Offer ReadBequest() const {
    SelectionOwner::Offer offer =
        ParseBequest(ReadFile(absl::StrCat("/proc/self/fd/", memory_)).value_or(""));
    if (offer.source != XCB_NONE && !WatchWindow(x_, offer.source)) offer.source = XCB_NONE;
    return offer;
  }

  void StandIn() {
    SelectionOwner::Offer offer = ReadBequest();
    const xcb_window_t named = StaysNamedOwner(x_, offer.source) ? offer.source : testator_;
    // The time spares a later copy.
    if (OwnerOf(x_, x_.Atom("CLIPBOARD")) == named &&
        owner_.Claim(TimeOfClaim(x_, testator_), offer.source)) {
      offer_ = std::move(offer);
    }
  }

  void Inherit() {
    SelectionOwner::Offer offer = ReadBequest();
    const ServerGrab alone(x_);
    if (OwnerOf(x_, x_.Atom("CLIPBOARD")) == XCB_NONE &&
        owner_.Claim(XCB_CURRENT_TIME, offer.source)) {
      offer_ = std::move(offer);
    }
  }

  void ReadOwing() {
    const Property listed(x_, testator_, kOwingProperty);
    if (!listed.exists()) return;
    owing_.resize(listed.bytes().size() / sizeof(AppKey));
    std::copy_n(listed.bytes().data(), owing_.size() * sizeof(AppKey),
                reinterpret_cast<char*>(owing_.data()));
  }

  void Handle(const xcb_generic_event_t& event) {
    if (As<xcb_selection_clear_event_t>(event, XCB_SELECTION_CLEAR) != nullptr) {
      offer_ = {.content = {}};
    } else if (const auto* request =
                   As<xcb_selection_request_event_t>(event, XCB_SELECTION_REQUEST)) {
      offer_.is_withheld =
          !owing_.empty() && std::ranges::count(owing_, apps_.Of(request->requestor).key) > 0;
      owner_.Answer(*request, offer_);
    } else if (const auto* change = As<xcb_property_notify_event_t>(event, XCB_PROPERTY_NOTIFY)) {
      if (change->window == testator_ && change->atom == x_.Atom(kOwingProperty)) ReadOwing();
      if (change->window == testator_) has_tried_ = false;
      owner_.Continue(*change);
    } else if (const auto* gone = As<xcb_destroy_notify_event_t>(event, XCB_DESTROY_NOTIFY)) {
      if (gone->window == offer_.source) offer_.source = XCB_NONE;
      if (gone->window != testator_) return;
      testator_ = XCB_NONE;
      Inherit();
    }
  }

  const Connection& x_;
  // None once it is gone.
  xcb_window_t testator_;
  const int memory_;
  SelectionOwner owner_;
  AppKeys apps_;
  // Empty unless the clipboard is the heir's.
  SelectionOwner::Offer offer_{.content = {}};
  std::vector<AppKey> owing_;
  // To stand in, since the testator was last seen at work.
  bool has_tried_ = false;
};

absl::Status RunHeir(xcb_window_t testator, const std::string& memory_path) {
  const UniqueFd memory(open(memory_path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!memory.valid()) return absl::ErrnoToStatus(errno, "cannot open the clipboard's memory");
  ASSIGN_OR_RETURN(const auto x, Connection::Open());
  Heir(*x, testator, memory.get()).Run();
  return absl::OkStatus();
}

}  // namespace

xcb_window_t HeirOf(const Connection& x, xcb_window_t owner) {
  return Property(x, owner, kHeirProperty).ValueOr(XCB_NONE);
}

void SetOwing(const Connection& x, xcb_window_t owner, const std::vector<AppKey>& apps) {
  xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, owner, x.Atom(kOwingProperty),
                      XCB_ATOM_STRING, 8, static_cast<uint32_t>(apps.size() * sizeof(AppKey)),
                      apps.data());
  xcb_flush(x.get());
}

void ClipboardHeir::Bequeath(const SelectionContent& content,
                             const std::vector<AppIdentity>& origin, xcb_window_t source) {
  if (content != content_ || source != source_) Revoke();
  const auto write = [&](const FormatHeader& header, const std::string& bytes) -> absl::Status {
    RETURN_IF_ERROR(WriteAll(memory_.get(),
                             {reinterpret_cast<const char*>(&header), sizeof(header)}, "memory"));
    return WriteAll(memory_.get(), bytes, "memory");
  };
  const absl::Status done = [&]() -> absl::Status {
    RETURN_IF_ERROR(Start());
    SetOrigin(x_, HeirOf(x_, owner_), origin);
    if (content == content_ && source == source_) return absl::OkStatus();
    content_ = content;
    source_ = source;
    if (source != XCB_NONE) RETURN_IF_ERROR(write({XCB_ATOM_NONE, source, 0, 0}, ""));
    for (const auto& [target, data] : content) {
      const auto size = static_cast<uint32_t>(data->bytes.size());
      RETURN_IF_ERROR(write({target, data->type, data->format, size}, data->bytes));
    }
    return absl::OkStatus();
  }();
  if (!done.ok()) spdlog::warn("the clipboard will end with this service: {}", done.ToString());
}

void ClipboardHeir::Revoke() {
  if (content_.empty() && source_ == XCB_NONE) return;
  content_.clear();
  source_ = XCB_NONE;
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
  const std::string memory = absl::StrCat("/proc/", getpid(), "/fd/", memory_.get());
  ASSIGN_OR_RETURN(pid_, Spawn({{kHeirName, absl::StrCat(owner_), memory},
                                ChildProcess::Tie::kDetached,
                                "/proc/self/exe"}));
  if (AwaitEffect(kPatienceForHeir, NeverHalt,
                  [&] { return Property(x_, owner_, kHeirProperty).exists(); })) {
    return absl::OkStatus();
  }
  return absl::UnavailableError("its heir has not started");
}

std::optional<int> RunClipboardHeirIfAsked(const std::vector<std::string>& command_line) {
  xcb_window_t testator = XCB_NONE;
  if (command_line.size() != 3 || command_line[0] != kHeirName ||
      !absl::SimpleAtoi(command_line[1], &testator)) {
    return std::nullopt;
  }
  prctl(PR_SET_NAME, kHeirName);
  // It may live for long, so it can be ended, and keeps no folder from being unmounted.
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  std::error_code ignored;
  std::filesystem::current_path("/", ignored);
  return ExitCodeFor(RunHeir(testator, command_line[2]));
}

}  // namespace backseat::x11
