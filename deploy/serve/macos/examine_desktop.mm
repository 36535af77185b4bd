#import <Foundation/Foundation.h>
#include <Security/Security.h>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/macos/bundles.h"
#include "common/macos/cf_ref.h"
#include "common/os/process.h"
#include "deploy/serve/finding.h"
#include "deploy/serve/private_desktop.h"

namespace backseat::cli {
namespace {

using macos::CfRef;

Finding ExamineSignature(const macos::Bundle& bundle) {
  const auto say = [&](Health health, absl::string_view more) {
    return Finding{"signature", health, absl::StrCat(bundle.folder, more)};
  };
  NSURL* url =
      [NSURL fileURLWithPath:macos::ToNSString((ProgramFolder() / bundle.folder).string())];
  CfRef<SecStaticCodeRef> code;
  CfRef<CFDictionaryRef> signing;
  if (SecStaticCodeCreateWithPath((__bridge CFURLRef)url, kSecCSDefaultFlags, code.Receive()) !=
          errSecSuccess ||
      SecStaticCodeCheckValidity(code.get(), kSecCSDefaultFlags, nullptr) != errSecSuccess ||
      SecCodeCopySigningInformation(code.get(), kSecCSDefaultFlags, signing.Receive()) !=
          errSecSuccess) {
    return say(Health::kProblem, " has no valid signature; run deploy/build");
  }
  NSNumber* flags = (__bridge NSNumber*)CFDictionaryGetValue(signing.get(), kSecCodeInfoFlags);
  if ((flags.unsignedIntValue & kSecCodeSignatureAdhoc) == 0) return say(Health::kOk, " is signed");
  return say(Health::kNote,
             " is signed ad hoc, so a rebuild needs deploy/macos/setup again; to spare that, set "
             "BACKSEAT_SIGNING_IDENTITY");
}

}  // namespace

std::vector<Finding> ExamineDesktop() {
  std::vector<Finding> findings;
  // Under launchd the services have the desktop even when this shell does not.
  const absl::Status session = CheckSessionDesktop();
  findings.push_back(session.ok()
                         ? Finding{"desktop", Health::kOk, "this login has one"}
                         : Finding{"desktop", Health::kNote, std::string(session.message())});
  @autoreleasepool {
    for (const macos::Bundle& bundle : macos::kBundles)
      findings.push_back(ExamineSignature(bundle));
  }
  // Each service answers for itself, so the terminal's access to these folders is of no use to it.
  for (const char* guarded : {"/Desktop/", "/Documents/", "/Downloads/"}) {
    if (!absl::StrContains(ProgramFolder().string() + "/", guarded)) continue;
    findings.push_back({"folder", Health::kProblem,
                        "macOS keeps the services from reading their own folder here; run "
                        "deploy/macos/setup, and use the copy in ~/Applications/Backseat"});
  }
  return findings;
}

}  // namespace backseat::cli
