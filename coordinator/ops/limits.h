#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "common/base/clock.h"

// What docs/reference/limits.md states.
namespace backseat::limits {

inline constexpr Duration kLeaseLifetime = std::chrono::hours(1);
inline constexpr size_t kOpenLeasesPerCaller = 64;
inline constexpr uint32_t kWaitingRetriesPerCaller = 64;
inline constexpr size_t kLaunchesKeptPerCaller = 1024;
inline constexpr size_t kSessionsPerCaller = 64;
inline constexpr Duration kSessionIdleTimeout = std::chrono::hours(24);

inline constexpr int kBatchActions = 256;
inline constexpr size_t kTextCharacters = 100'000;
inline constexpr size_t kClipboardCharacters = 1'000'000;
inline constexpr size_t kArgumentBytes = 100'000;
inline constexpr double kWindowOrigin = 32'000;
inline constexpr double kWindowEdge = 16'384;
inline constexpr int kDragPoints = 10'000;
inline constexpr uint32_t kClickCount = 100;
inline constexpr int kScrollNotches = 1000;
inline constexpr int kMenuDepth = 16;
inline constexpr int kLocatorDepth = 8;
inline constexpr int kKnownObservations = 64;
inline constexpr double kCoordinate = 1'000'000;
inline constexpr Duration kBatchPauses = std::chrono::minutes(5);
inline constexpr Duration kSettleWait = std::chrono::minutes(1);
inline constexpr Duration kWaitForTimeout = std::chrono::minutes(5);

inline constexpr size_t kOpenStreamsPerCaller = 64;
inline constexpr size_t kUnsentFrameBytes = 64 << 20;
inline constexpr double kLeastStreamFps = 0.1;
inline constexpr double kStreamFps = 120;
inline constexpr size_t kRunningRecordings = 8;
inline constexpr uint32_t kVideoFps = 60;
inline constexpr uint32_t kVideoEdge = 4096;
inline constexpr Duration kVideoLength = std::chrono::days(1);

// Request ids, element ids, callers' names, keys and chords.
inline constexpr size_t kNameBytes = 256;
// Selectors, queries, menu items and the names of actions.
inline constexpr size_t kQueryBytes = 4096;
inline constexpr size_t kStopNoteBytes = 1024;

inline constexpr size_t kAskCharacters = 2000;
inline constexpr size_t kWaitingAsksPerCaller = 16;
inline constexpr size_t kWrongPassphrasesPerMinute = 5;
inline constexpr size_t kSecretCharacters = 1000;
inline constexpr int kAppsPerSecret = 64;
inline constexpr uint64_t kDefaultFileBytes = uint64_t{1} << 30;
inline constexpr uint64_t kExchangeBytes = uint64_t{8} << 30;
inline constexpr uint64_t kBytesLeftForJournal = 64 << 20;
// Of a file or a run that is sent.
inline constexpr size_t kPieceBytes = 1 << 20;
inline constexpr size_t kChangedAreas = 8;
inline constexpr size_t kDefaultReplyBytes = 4 << 20;
inline constexpr size_t kLeastReplyBytes = 8192;
inline constexpr uint32_t kLeastCanvasEdge = 16;
inline constexpr uint32_t kCanvasEdge = 8192;

}  // namespace backseat::limits
