#pragma once

// The names inside a state directory. Each service makes that directory its
// working one, so that its depth cannot outgrow a socket's address.
namespace backseat::state_layout {

// An empty file, written first in setting up. It tells that what follows is ours.
inline constexpr const char* kMark = ".backseat-state";
// Written last in setting up. From then on, a missing key or journal is a loss.
inline constexpr const char* kFormat = "format";
inline constexpr const char* kJournal = "journal.sqlite";
// Images and element trees, each named by its digest.
inline constexpr const char* kContent = "content";
inline constexpr const char* kRecordings = "recordings";
inline constexpr const char* kKeys = "keys";
inline constexpr const char* kSigningKey = "keys/signing.key";
inline constexpr const char* kSecret = "keys/secret";

// Sockets, locks and notes for recovery; nothing here needs a backup.
inline constexpr const char* kRun = "run";
inline constexpr const char* kCoordinatorLock = "run/coordinator.lock";
inline constexpr const char* kKeysLock = "run/keys.lock";
inline constexpr const char* kCaptureSocket = "run/capture.sock";
inline constexpr const char* kInputSocket = "run/input.sock";
// The coordinator writes it before its first call to a service.
inline constexpr const char* kGrantPublicKey = "run/grant.pub";

}  // namespace backseat::state_layout
