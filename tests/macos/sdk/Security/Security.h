// What Backseat uses of Security, written by hand. tests/macos/check audits it.
#pragma once

#include <CoreFoundation/CoreFoundation.h>
#include <Security/AuthSession.h>

CF_EXTERN_C_BEGIN

typedef struct CF_BRIDGED_TYPE(id) __SecCode* SecCodeRef;
typedef const struct CF_BRIDGED_TYPE(id) __SecCode* SecStaticCodeRef;
typedef struct CF_BRIDGED_TYPE(id) __SecRequirement* SecRequirementRef;

enum : OSStatus { errSecSuccess = 0 };
typedef CF_OPTIONS(uint32_t, SecCSFlags) { kSecCSDefaultFlags = 0 };

typedef CF_OPTIONS(uint32_t, SecCodeSignatureFlags) { kSecCodeSignatureAdhoc = 0x0002 };

extern const CFStringRef kSecCodeInfoFlags;
extern const CFStringRef kSecCodeInfoPList;
extern const CFStringRef kSecGuestAttributeAudit;

OSStatus SecCodeCopyGuestWithAttributes(SecCodeRef host, CFDictionaryRef attributes,
                                        SecCSFlags flags, SecCodeRef* guest);
OSStatus SecCodeCheckValidity(SecCodeRef code, SecCSFlags flags, SecRequirementRef requirement);
OSStatus SecRequirementCreateWithString(CFStringRef text, SecCSFlags flags,
                                        SecRequirementRef* requirement);
OSStatus SecCodeCopySelf(SecCSFlags flags, SecCodeRef* self);
OSStatus SecCodeCopyStaticCode(SecCodeRef code, SecCSFlags flags, SecStaticCodeRef* on_disk);
OSStatus SecCodeCopySigningInformation(SecStaticCodeRef code, SecCSFlags flags,
                                       CFDictionaryRef* information);
OSStatus SecStaticCodeCreateWithPath(CFURLRef path, SecCSFlags flags, SecStaticCodeRef* code);
OSStatus SecStaticCodeCheckValidity(SecStaticCodeRef code, SecCSFlags flags,
                                    SecRequirementRef requirement);

CF_EXTERN_C_END
