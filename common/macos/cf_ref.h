#pragma once

#include <CoreFoundation/CoreFoundation.h>

#include <utility>

#ifdef __OBJC__
#import <Foundation/Foundation.h>

#include <string>

#include "absl/strings/string_view.h"
#endif

namespace backseat::macos {

// Owns one reference to a Core Foundation object, or none. A copy takes another.
template <typename Ref>
class CfRef {
 public:
  CfRef() = default;
  // Takes over what a function with Create or Copy in its name returned. It may be null.
  explicit CfRef(Ref owned) : ref_(owned) {}
  // For what a function with Get in its name returned.
  static CfRef Retain(Ref borrowed) {
    if (borrowed != nullptr) CFRetain(borrowed);
    return CfRef(borrowed);
  }

  CfRef(const CfRef& other) : CfRef(Retain(other.ref_)) {}
  CfRef(CfRef&& other) noexcept : ref_(std::exchange(other.ref_, nullptr)) {}
  CfRef& operator=(CfRef other) noexcept {
    std::swap(ref_, other.ref_);
    return *this;
  }
  ~CfRef() {
    if (ref_ != nullptr) CFRelease(ref_);
  }

  Ref get() const { return ref_; }
  explicit operator bool() const { return ref_ != nullptr; }

  // For a Copy function that answers through a pointer. Lets go of the present object.
  Ref* Receive() {
    *this = CfRef();
    return &ref_;
  }

 private:
  Ref ref_ = nullptr;
};

#ifdef __OBJC__
// Empty for nil. Half of a surrogate pair, which apps do hand out, does not lose the rest.
inline std::string ToUtf8(NSString* text) {
  NSData* bytes = [text dataUsingEncoding:NSUTF8StringEncoding allowLossyConversion:YES];
  if (bytes.length == 0) return "";
  return {static_cast<const char*>(bytes.bytes), bytes.length};
}

inline std::string ToUtf8(CFStringRef text) { return ToUtf8((__bridge NSString*)text); }

// Nil unless `utf8` is valid.
inline NSString* ToNSString(absl::string_view utf8) {
  return [[NSString alloc] initWithBytes:utf8.data()
                                  length:utf8.size()
                                encoding:NSUTF8StringEncoding];
}

inline CfRef<CFStringRef> ToCFString(absl::string_view utf8) {
  return CfRef<CFStringRef>((__bridge_retained CFStringRef)ToNSString(utf8));
}
#endif

}  // namespace backseat::macos
