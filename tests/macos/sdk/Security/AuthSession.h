#pragma once

#include <CoreFoundation/CoreFoundation.h>

CF_EXTERN_C_BEGIN

typedef UInt32 SecuritySessionId;
enum : SecuritySessionId { callerSecuritySession = (SecuritySessionId)-1 };
typedef CF_OPTIONS(UInt32, SessionAttributeBits) { sessionHasGraphicAccess = 0x0010 };
OSStatus SessionGetInfo(SecuritySessionId session, SecuritySessionId* id,
                        SessionAttributeBits* attributes);

CF_EXTERN_C_END
