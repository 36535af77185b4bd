// What Backseat uses of Carbon's keyboard layouts, written by hand. tests/macos/check audits it.
#pragma once

#include <ApplicationServices/ApplicationServices.h>

CF_EXTERN_C_BEGIN

typedef struct CF_BRIDGED_TYPE(id) __TISInputSource* TISInputSourceRef;
typedef struct UCKeyboardLayout UCKeyboardLayout;

enum { kUCKeyActionDown = 0 };
enum { cmdKey = 1 << 8, shiftKey = 1 << 9, optionKey = 1 << 11 };

extern const CFStringRef kTISPropertyUnicodeKeyLayoutData;
TISInputSourceRef TISCopyCurrentKeyboardLayoutInputSource(void);
void* TISGetInputSourceProperty(TISInputSourceRef source, CFStringRef key);
UInt8 LMGetKbdType(void);
Boolean IsSecureEventInputEnabled(void);
OSStatus UCKeyTranslate(const UCKeyboardLayout* layout, UInt16 code, UInt16 action,
                        UInt32 modifiers, UInt32 keyboard, OptionBits options, UInt32* dead_key,
                        UniCharCount most, UniCharCount* length, UniChar text[]);

CF_EXTERN_C_END
