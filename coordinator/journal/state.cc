#include "coordinator/journal/state.h"

#include "absl/strings/ascii.h"
#include "common/base/status_macros.h"
#include "common/os/files.h"
#include "common/state/journal/key_store.h"
#include "common/state/state_dir.h"

namespace backseat {
namespace {

constexpr const char* kFormat = "backseat-state 1";

}  // namespace

absl::StatusOr<State> OpenState(const std::filesystem::path& state_dir, Retention retention,
                                Retention video_retention, const Clock& clock) {
  RETURN_IF_ERROR(ClaimStateDir(state_dir));
  RETURN_IF_ERROR(MakePrivateDirectory(state_dir / state_layout::kContent));
  ASSIGN_OR_RETURN(UniqueFd lock, LockFile(state_dir / state_layout::kCoordinatorLock,
                                           SystemClock().Now() + kLockPatience));
  const std::filesystem::path format_path = state_dir / state_layout::kFormat;
  const absl::StatusOr<std::string> format = ReadFile(format_path);
  const bool unused = absl::IsNotFound(format.status());
  if (!unused) {
    RETURN_IF_ERROR(format.status());
    if (absl::StripAsciiWhitespace(*format) != kFormat) {
      return absl::FailedPreconditionError(format_path.string() + " does not say \"" + kFormat +
                                           "\"; upgrade Backseat, or use another state directory");
    }
  }
  ASSIGN_OR_RETURN(Keys keys, LoadKeys(state_dir));
  const ReceiptSigner signer(state_dir, keys.signing);
  auto content = std::make_unique<ContentStore>(state_dir / state_layout::kContent, retention);
  ASSIGN_OR_RETURN(auto journal, Journal::Open(state_dir, unused, signer, *content, clock));
  if (unused) {
    RETURN_IF_ERROR(ReplaceFile(format_path, std::string(kFormat) + "\n", Survives::kPowerLoss));
  }
  ASSIGN_OR_RETURN(auto recordings,
                   RecordingStore::Open(state_dir / state_layout::kRecordings, video_retention));
  return State{std::move(lock),    std::move(keys.secret), signer,   std::move(content),
               std::move(journal), std::move(recordings),  state_dir};
}

}  // namespace backseat
