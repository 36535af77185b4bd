// Landlock needs no privilege and no namespace, so it works in a restricted pod too. It also keeps
// a confined process from tracing any other, and so from its /proc/PID/{root,cwd,fd,mem,environ}.
#include "deploy/serve/confinement/sandbox.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>

#include "absl/strings/str_cat.h"
#include "clients/cli/locations.h"
#include "common/base/status_macros.h"
#include "common/linux/proc.h"
#include "common/os/unique_fd.h"

namespace backseat::cli {
namespace {

namespace fs = std::filesystem;

// The versions of Landlock that brought each thing, and what Debian 12's header lacks.
constexpr int kVersionWithRefer = 2;
constexpr int kVersionWithTruncate = 3;
constexpr int kVersionWithScopes = 6;
constexpr int kVersionWithSockets = 9;
constexpr uint64_t kTruncate = 1ULL << 14U;
constexpr uint64_t kConnect = 1ULL << 16U;
constexpr uint64_t kScopeSignals = 1ULL << 1U;

struct RulesetAttributes {
  uint64_t handled_access_fs = 0;
  uint64_t handled_access_net = 0;
  uint64_t scoped = 0;
};

constexpr uint64_t kOfFiles =
    LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate | kConnect;

int LandlockVersion() {
  return static_cast<int>(
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION));
}

// Listing a folder is left free, since a file dialog must pass through those above a secret.
uint64_t RightsTo(Allowance::To to, int version) {
  if (to == Allowance::To::kRead) {
    return LANDLOCK_ACCESS_FS_READ_FILE | (version >= kVersionWithSockets ? kConnect : 0);
  }
  return LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
         LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR |
         LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK |
         LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK |
         LANDLOCK_ACCESS_FS_MAKE_SYM | LANDLOCK_ACCESS_FS_REFER |
         (version >= kVersionWithTruncate ? kTruncate : 0);
}

fs::path SessionFolder() { return absl::StrCat("/run/user/", geteuid()); }

absl::Status CannotConfine(absl::string_view why) {
  return absl::FailedPreconditionError(absl::StrCat(
      "the apps of a private desktop with remote callers must be kept from the server's keys, but ",
      why));
}

absl::Status Check(int version) {
  if (version < kVersionWithRefer) {
    return CannotConfine(
        "this system lacks Landlock; use Linux 5.19 or later with landlock among its `lsm=` "
        "modules, "
        "and in a container a seccomp profile that allows it; or leave out --listen");
  }
  if (version >= kVersionWithSockets) return absl::OkStatus();
  for (const fs::path& folder : {SessionFolder(), fs::path(EnvironmentVariable("XDG_RUNTIME_DIR")),
                                 fs::path(geteuid() == 0 ? "/run" : "")}) {
    const fs::path manager = folder / "systemd/private";
    if (folder.empty() || access(manager.c_str(), F_OK) != 0) continue;
    return CannotConfine(absl::StrCat("systemd would run any command for them through ",
                                      manager.string(),
                                      "; run the server in a container, or as a system service of "
                                      "a user who never logs in, or on "
                                      "Linux 7.1 or later"));
  }
  return absl::OkStatus();
}

absl::Status Failed(absl::string_view step, int error = errno) {
  return absl::ErrnoToStatus(error, absl::StrCat("cannot confine the app: ", step));
}

absl::Status RestrictFiles(const std::vector<Allowance>& allowed, int version) {
  const RulesetAttributes attributes{.handled_access_fs = RightsTo(Allowance::To::kRead, version) |
                                                          RightsTo(Allowance::To::kWrite, version),
                                     .scoped = version >= kVersionWithScopes ? kScopeSignals : 0};
  const UniqueFd ruleset(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0)));
  if (!ruleset.valid()) return Failed("landlock_create_ruleset");
  for (const auto& [path, to] : allowed) {
    const UniqueFd file(open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    struct stat facts{};
    if (!file.valid() || fstat(file.get(), &facts) != 0) continue;
    const landlock_path_beneath_attr rule{
        .allowed_access = RightsTo(to, version) & (S_ISDIR(facts.st_mode) ? ~0ULL : kOfFiles),
        .parent_fd = file.get()};
    // What the kernel takes no rule for, such as a namespace's file, is not allowed.
    syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
  }
  if (syscall(SYS_landlock_restrict_self, ruleset.get(), 0) == 0) return absl::OkStatus();
  return Failed("landlock_restrict_self");
}

// Bars typing into the terminal that the app was started from and, where Landlock does not, each
// way to truncate a file without opening it to write.
absl::Status RestrictCalls(int version) {
  const std::unique_ptr<void, decltype(&seccomp_release)> filter(seccomp_init(SCMP_ACT_ALLOW),
                                                                 seccomp_release);
  if (!filter) return Failed("seccomp_init", ENOMEM);
  int error = 0;
  // For Wine's 32-bit programs.
  if (seccomp_arch_native() == SCMP_ARCH_X86_64)
    error = seccomp_arch_add(filter.get(), SCMP_ARCH_X86);
  const auto bar = [&](int call, uint32_t code, const std::vector<scmp_arg_cmp>& when = {}) {
    if (error != 0) return;
    error =
        seccomp_rule_add_array(filter.get(), SCMP_ACT_ERRNO(code), call, when.size(), when.data());
  };
  bar(SCMP_SYS(ioctl), EPERM, {{1, SCMP_CMP_MASKED_EQ, UINT32_MAX, TIOCSTI}});
  if (version < kVersionWithTruncate) {
    bar(SCMP_SYS(truncate), EACCES);
    bar(SCMP_SYS(truncate64), EACCES);
    bar(SCMP_SYS(openat2), ENOSYS);
    bar(SCMP_SYS(io_uring_setup), ENOSYS);
    constexpr scmp_datum_t kMask = O_TRUNC | O_ACCMODE;
    for (const scmp_datum_t flags : {scmp_datum_t{O_TRUNC}, kMask}) {
      bar(SCMP_SYS(open), EACCES, {{1, SCMP_CMP_MASKED_EQ, kMask, flags}});
      bar(SCMP_SYS(openat), EACCES, {{2, SCMP_CMP_MASKED_EQ, kMask, flags}});
    }
  }
  if (error == 0) error = seccomp_load(filter.get());
  return error == 0 ? absl::OkStatus() : Failed("seccomp", -error);
}

absl::Status DropPrivileges() {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3, .pid = 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
  if (syscall(SYS_capset, &header, none.data()) != 0) return Failed("capset");
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 ? absl::OkStatus() : Failed("prctl");
}

}  // namespace

absl::Status CheckSandbox() { return Check(LandlockVersion()); }

void AddSystemRules(AppRules& rules) {
  rules.secret.push_back(SessionFolder());
  if (geteuid() != 0) return;
  // Root owns these, with or without its capabilities.
  rules.secret.insert(rules.secret.end(), {"/run/systemd/private", "/run/dbus"});
  rules.read_only.insert(rules.read_only.end(), {"/bin", "/boot", "/etc", "/lib", "/lib64", "/proc",
                                                 "/run", "/sbin", "/sys", "/usr", "/var/spool"});
}

absl::Status EnterSandbox(const std::vector<Allowance>& allowed) {
  const int version = LandlockVersion();
  RETURN_IF_ERROR(Check(version));
  RETURN_IF_ERROR(MarkAsConfined());
  RETURN_IF_ERROR(DropPrivileges());
  RETURN_IF_ERROR(RestrictFiles(allowed, version));
  return RestrictCalls(version);
}

}  // namespace backseat::cli
