#pragma once

#include "absl/strings/string_view.h"

namespace backseat {

// What records mostly say, the commonest last. Stored records cannot be read without these very
// bytes, so they never change: another dictionary needs another version of the packing.
// clang-format off
inline constexpr absl::string_view kJournalDictionary =
    R"(; use a fresh one; observe again the window the observation has changed since the lease )"
    R"("reason":"REASON_LEASE_CONSUMED""outcome":"OUTCOME_REFUSED","reason":"REASON_CONTENT_CHANGED")"
    R"(OUTCOME_PARTIAL"delivery":"DELIVERY_FOREGROUND""delivery":"DELIVERY_AUTO","display":{"id":)"
    R"("allowContentChange":true,"guardWholeWindow":true,"noVisibleEffect":true,"primary":true,)"
    R"("disturbances":[{"kind":"DISTURBANCE_KIND_FOCUS_TAKEN","repaired":true}],)"
    R"({"action":{"drag":{"path":[{"x":"pathLength":2,"pathSha256":"{"action":{"scroll":{"dy":)"
    R"({"action":{"setValue":{"elementId":"e{"action":{"pressKey":{"chord":"Enter"}}},"ctrl+)"
    R"({"action":{"typeText":{}},"textLength":1,"textHmac":"{"action":{"click":{"elementId":"e1"}}}],)"
    R"({"route":"accessibility","evidence":"EVIDENCE_VERIFIED","element":{"id":"e1","role":"button"},)"
    R"({"route":"virtual_keyboard","evidence":"EVIDENCE_DISPATCHED","focusUnchecked":true},)"
    R"({"route":"virtual_pointer","evidence":"EVIDENCE_WINDOW_CHANGED","sentCount":1},)"
    R"("mode":"OBSERVE_MODE_PIXELS","mode":"OBSERVE_MODE_FOCUS","IMAGE_FORMAT_JPEG")"
    R"("treeQuality":"TREE_QUALITY_PARTIAL","treeQuality":"TREE_QUALITY_UNAVAILABLE",)"
    R"({"desktopId":"","sequence":"1","previousReceiptSha256":"","caller":"local","requestId":"auto-)"
    R"(","observationId":"","observationReceiptSha256":"","actions":[{"action":{"click":{"point":)"
    R"({"x":10,"y":10}}}}],"outcome":"OUTCOME_COMPLETED","steps":[{"route":"sent_event","evidence":)"
    R"("EVIDENCE_RECEIVED","sentCount":1}],"nextObservationReceiptSha256":"","startTime":"202)"
    R"(Z","endTime":"202Z","requestHmac":""})"
    "\x12'application/vnd.backseat.action.v2+json\x1a\x84\x01\n@"
    R"({"observationId":"","desktopId":"","caller":"local","mode":"OBSERVE_MODE_ACCESSIBILITY",)"
    R"("window":{"id":"","pid":1,"processGeneration":"","bounds":{"x":1,"y":1,"width":1,"height":1}},)"
    R"("frame":{"bounds":{"x":1,"y":1,"width":1,"height":1},"scale":1,"displayId":1},)"
    R"("image":{"format":"IMAGE_FORMAT_PNG","width":1,"height":1},"imageSha256":"","treeSha256":")"
    R"(","treeQuality":"TREE_QUALITY_COMPLETE","captureTime":"202Z","expireTime":"202Z"})"
    "\x12,application/vnd.backseat.observation.v1+json\x1a\x84\x01\n@";
// clang-format on

}  // namespace backseat
