#pragma once

#include <filesystem>

#include "absl/status/status.h"

namespace backseat {

// The names inside a state directory. Each service makes that directory its
// working one, so that its depth cannot outgrow a socket's address.

namespace state_layout {

// An empty file, written first in setting up. It tells that what follows is ours.
inline constexpr const char* kMark = ".backseat-state";
// Written last in setting up. From then on, a missing key or journal is a loss.
inline constexpr const char* kFormat = "format";
inline constexpr const char* kJournal = "journal.sqlite";
// Images and element trees, each named by its digest.
inline constexpr const char* kContent = "content";
inline constexpr const char* kRecordings = "recordings";
// The home folder of a private desktop's apps, if they have one of their own.
inline constexpr const char* kHome = "home";
// In that folder, where browsers put what they fetch.
inline constexpr const char* kExchange = "Downloads";
inline constexpr const char* kKeys = "keys";
inline constexpr const char* kSigningKey = "keys/signing.key";
inline constexpr const char* kSecret = "keys/secret";
inline constexpr const char* kStoredSecrets = "keys/passwords";

// Sockets, locks and notes for recovery; nothing here needs a backup.
inline constexpr const char* kRun = "run";
inline constexpr const char* kCoordinatorLock = "run/coordinator.lock";
// The coordinator asks for a reset with it: it lists the pids of the desktop's apps. `backseat
// serve` removes it when the new desktop runs.
inline constexpr const char* kResetOrder = "run/reset";
// The fields that stored secrets were typed into, as an ipc::v1::SecretFields. It has no secret.
inline constexpr const char* kSecretFields = "run/secret-fields";
inline constexpr const char* kKeysLock = "run/keys.lock";
inline constexpr const char* kCaptureSocket = "run/capture.sock";
inline constexpr const char* kInputSocket = "run/input.sock";
// The coordinator writes it before its first call to a service.
inline constexpr const char* kGrantPublicKey = "run/grant.pub";

}  // namespace state_layout

// Changes nothing. OK for a state directory, for one whose set-up did not end, and for a folder
// that is empty or missing. FAILED_PRECONDITION for any other, since its files are someone else's.
absl::Status CheckStateDir(const std::filesystem::path& state_dir);

// After that check, makes the directory and its run/, with mode 0700. Every program calls it before
// it writes there, and several may at once.
absl::Status ClaimStateDir(const std::filesystem::path& state_dir);

// True once a server has set it up.
bool IsSetUp(const std::filesystem::path& state_dir);

// Whether Backseat wrote this file of content/, if only in part.
bool IsStoredContent(const std::filesystem::path& file);
// Whether this file of recordings/ holds the facts of a video, which lies beside it.
bool IsRecordingFacts(const std::filesystem::path& file);

}  // namespace backseat
