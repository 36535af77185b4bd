"""Plants mistakes, each of which the check must name."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .audit import audit
from .compiler import Compiler, find_lacking
from .metadata import Metadata

SOUND_SOURCE = """
#import <ScreenCaptureKit/ScreenCaptureKit.h>
#include <absl/strings/escaping.h>
#include <openssl/x509.h>
#include <thread>
SCContentFilter* Filter(SCWindow* window, CFStringRef name) {
  std::thread([] {}).join();
  [[maybe_unused]] NSString* bridged = (__bridge NSString*)name;
  CGEventPostToPid(1, CGEventCreate(nullptr));
  return [[SCContentFilter alloc] initWithDesktopIndependentWindow:window];
}
"""
TYPO = ("initWithDesktopIndependentWindow", "initWithDesktopIndependantWindow")
# What is replaced, by what, and a part of the complaint.
SOURCE_MISTAKES = [
    (*TYPO, "no visible @interface"),
    ("(__bridge NSString*)", "(NSString*)", "requires a bridged cast"),
    ("CGEventPostToPid(1, ", "CGEventPostToPid(", "no matching function"),
    ("<thread>", "<sys/epoll.h>", "file not found"),
    ("std::thread(", "std::jthread(", "lacks std::jthread"),
    ("std::thread([] {}).join()", "fsync(1)", "use SyncFile"),
    ("std::thread([] {}).join()", 'absl::HexStringToBytes("")', "is deprecated"),
    ("std::thread([] {}).join()", "X509_NAME_free(X509_get_subject_name({}))", "no matching"),
    ("CGEventPostToPid(1, CGEventCreate(nullptr))", "SCNewer()", "only available on macOS 15"),
]
NEWER = "void SCNewer(void) API_AVAILABLE(macos(15.0));\n"
SDK_MISTAKES = [
    (*TYPO, "initWithDesktopIndependantWindow: is not in the API metadata"),
    ("CGEventSetFlags(", "CGEventPutFlags(", "CGEventPutFlags is not in the API metadata"),
    ("CGKeyCode key, bool down)", "CGKeyCode key)", "CGEventCreateKeyboardEvent is declared"),
    ("float seconds", "double seconds", "AXUIElementSetMessagingTimeout is declared"),
    ("kCGEventKeyUp = 11", "kCGEventKeyUp = 13", "kCGEventKeyUp is declared 13, but is 11"),
    ("kCGHIDEventTap = 0", "kCGHIDEventTap = 1", "kCGHIDEventTap is declared 1, but is 0"),
    ("kCGColorSpaceSRGB;", "kCGColorSpaceRGBS;", "kCGColorSpaceRGBS is not in the API metadata"),
    ("NSInteger windowNumber", "int windowNumber", "NSWindow-windowNumber is declared"),
    ("CGFloat width;", "CGFloat breadth;", "CGSize has the fields width, height"),
    ("NSWorkspace : NSObject", "NSWorkspace : NSEvent", "does not inherit from NSEvent"),
]
PLANTED = len(SOURCE_MISTAKES) + len(SDK_MISTAKES) + 1


def plant(sdk: Path, old: str, new: str) -> None:
    for header in sdk.rglob("*.h"):
        header.write_text(header.read_text().replace(old, new))


def self_test(sdk: Path, compiler: Compiler, flags: list[str], table: Metadata) -> Iterator[str]:
    """Yields a fault for each mistake that goes unnoticed."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(sdk, Path(scratch, "sdk")))
        source = Path(scratch, "planted.mm")

        def complaints(text: str) -> str:
            source.write_text(text)
            return "".join(find_lacking(source) + compiler.check(source, copy))

        with (copy / "ScreenCaptureKit/ScreenCaptureKit.h").open("a") as header:
            header.write(NEWER)
        if problem := complaints(SOUND_SOURCE):
            yield f"self-test: a sound source is rejected: {problem}"
        for old, new, complaint in SOURCE_MISTAKES:
            if complaint not in complaints(SOUND_SOURCE.replace(old, new)):
                yield f"self-test: {new} in a source went unnoticed"

        group = [Path(scratch, f"{name}.mm") for name in ("sound", "faulty", "twin")]
        for file, body in zip(group, ("int twin;", "int faulty = nil;", "int twin;"), strict=True):
            file.write_text(f"#import <Foundation/Foundation.h>\n{body}\n")
        blamed = [fault.partition(":")[0] for fault in compiler.check_together(group, copy)]
        if blamed != [str(group[1])]:
            yield f"self-test: of sources that go together, these are blamed: {blamed}"

        # The same typo on both sides compiles, so the audit alone can catch it.
        plant(copy, *TYPO)
        if problem := complaints(SOUND_SOURCE.replace(*TYPO)):
            yield f"self-test: the planted declaration was not used: {problem}"
        for old, new, _ in SDK_MISTAKES:
            plant(copy, old, new)
        found = "\n".join(audit(copy, flags, table)[1])
        for _, new, complaint in SDK_MISTAKES:
            if complaint not in found:
                yield f"self-test: {new} in the sdk went unnoticed"
