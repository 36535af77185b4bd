#include "common/os/unix_listener.h"

#import <Foundation/Foundation.h>
#include <Security/Security.h>
#include <mach/message.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/macos/bundles.h"
#include "common/macos/cf_ref.h"

namespace backseat {
namespace {

using macos::CfRef;

absl::Status Require(OSStatus result, absl::string_view otherwise) {
  if (result == errSecSuccess) return absl::OkStatus();
  return absl::PermissionDeniedError(
      absl::StrCat(otherwise, " (OSStatus ", result,
                   "); run deploy/build, which signs the three bundles together, and restart"));
}

// It comes from the Info.plist that this service's signature seals, so whoever changes it loses
// the service's permission.
absl::StatusOr<CfRef<SecRequirementRef>> ReadCoordinatorRequirement() {
  constexpr const char* kUnsigned = "this service does not run from its signed bundle";
  CfRef<SecCodeRef> running;
  CfRef<SecStaticCodeRef> on_disk;
  CfRef<CFDictionaryRef> signing;
  RETURN_IF_ERROR(Require(SecCodeCopySelf(kSecCSDefaultFlags, running.Receive()), kUnsigned));
  RETURN_IF_ERROR(
      Require(SecCodeCheckValidity(running.get(), kSecCSDefaultFlags, nullptr), kUnsigned));
  RETURN_IF_ERROR(Require(
      SecCodeCopyStaticCode(running.get(), kSecCSDefaultFlags, on_disk.Receive()), kUnsigned));
  RETURN_IF_ERROR(
      Require(SecCodeCopySigningInformation(on_disk.get(), kSecCSDefaultFlags, signing.Receive()),
              kUnsigned));

  NSDictionary* info =
      (__bridge NSDictionary*)CFDictionaryGetValue(signing.get(), kSecCodeInfoPList);
  NSString* text = info[macos::ToNSString(macos::kCoordinatorRequirementKey)];
  if (![text isKindOfClass:[NSString class]]) {
    return absl::PermissionDeniedError(absl::StrCat(kUnsigned, "; start it with `backseat serve`"));
  }
  CfRef<SecRequirementRef> requirement;
  RETURN_IF_ERROR(Require(SecRequirementCreateWithString((__bridge CFStringRef)text,
                                                         kSecCSDefaultFlags, requirement.Receive()),
                          "this service's bundle names no valid coordinator"));
  return requirement;
}

// Unlike a pid, an audit token is not handed on to a later process or across an exec.
absl::StatusOr<CfRef<SecCodeRef>> CodeOfPeer(int socket) {
  audit_token_t token{};
  socklen_t size = sizeof(token);
  if (getsockopt(socket, SOL_LOCAL, LOCAL_PEERTOKEN, &token, &size) != 0) {
    return absl::ErrnoToStatus(errno, "cannot identify the peer");
  }
  NSData* bytes = [NSData dataWithBytes:&token length:sizeof(token)];
  NSDictionary* attributes = @{(__bridge NSString*)kSecGuestAttributeAudit : bytes};
  CfRef<SecCodeRef> code;
  RETURN_IF_ERROR(
      Require(SecCodeCopyGuestWithAttributes(nullptr, (__bridge CFDictionaryRef)attributes,
                                             kSecCSDefaultFlags, code.Receive()),
              "cannot find the peer's code"));
  return code;
}

}  // namespace

absl::Status CheckPeerIsThisUser(int socket) {
  uid_t user = 0;
  gid_t group = 0;
  if (getpeereid(socket, &user, &group) != 0) {
    return absl::ErrnoToStatus(errno, "cannot identify the peer");
  }
  if (user == geteuid()) return absl::OkStatus();
  return absl::PermissionDeniedError(absl::StrCat("the peer runs as user ", user));
}

absl::Status CheckPeerIsCoordinator(int socket) {
  RETURN_IF_ERROR(CheckPeerIsThisUser(socket));
  @autoreleasepool {
    // Read once: a build may replace the bundle while this service runs.
    static const auto requirement = ReadCoordinatorRequirement();
    RETURN_IF_ERROR(requirement.status());
    ASSIGN_OR_RETURN(const CfRef<SecCodeRef> peer, CodeOfPeer(socket));
    return Require(SecCodeCheckValidity(peer.get(), kSecCSDefaultFlags, requirement->get()),
                   "the peer is not signed as this service's coordinator");
  }
}

}  // namespace backseat
