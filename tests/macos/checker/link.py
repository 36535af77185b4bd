"""The command line that tests/macos/link completes with what it has installed."""

import argparse
import os
import shlex
import subprocess
import sys
from pathlib import Path

from .compiler import ROOT, target_flags
from .stand_ins import DECLARATIONS, Homebrew, bare_names, output_of, write_sdk

WORK = ROOT / "build/macos"
BUILD = WORK / "build"
PROGRAMS = [
    "backseat",
    *(f"backseat-{name}" for name in ("capture", "console", "coordinator", "input", "mirror")),
    "backseat-video",
    "conformance-window-macos",
    "conformance-suite",
]


def configure(zig: Path, apple: Path, brew: Homebrew) -> None:
    tools = WORK / "tools"
    tools.mkdir(exist_ok=True)
    for tool in ("install_name_tool", "ld", "otool"):
        (tools / tool).unlink(missing_ok=True)
        (tools / tool).symlink_to(next(apple.glob(f"bin/arm64-apple-darwin*-{tool}")))
    (WORK / "sdk").mkdir(exist_ok=True)
    flags = [f for f in target_flags(zig) if f != "-fobjc-arc" and not f.startswith("-std=")]
    # The HTTP library would look up certificates in frameworks that we have not declared.
    flags += [f"-isystem{DECLARATIONS}", "-DCPPHTTPLIB_DISABLE_MACOSX_AUTOMATIC_ROOT_CERTIFICATES"]
    flags += ["-DNDEBUG", "-Wno-unused-command-line-argument"]
    settings = {
        "BACKSEAT_WERROR": "ON",
        "BREW": brew.prefix / "brew",
        "CMAKE_AR": "/usr/bin/llvm-ar-19",
        "CMAKE_BUILD_TYPE": "None",
        "CMAKE_EXE_LINKER_FLAGS": f"--ld-path={tools / 'ld'} -mlinker-version=900",
        "CMAKE_FIND_USE_CMAKE_SYSTEM_PATH": "OFF",
        "CMAKE_INSTALL_NAME_TOOL": tools / "install_name_tool",
        "CMAKE_OSX_SYSROOT": WORK / "sdk",
        "CMAKE_RANLIB": "/usr/bin/llvm-ranlib-19",
        "CMAKE_SYSTEM_NAME": "Darwin",
        "CMAKE_SYSTEM_PROCESSOR": "arm64",
        "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
        "FETCHCONTENT_SOURCE_DIR_LIBYUV": brew.prefix / "libyuv",
    }
    for language in ("CXX", "OBJCXX"):
        settings[f"CMAKE_{language}_COMPILER"] = "/usr/bin/clang++-19"
        settings[f"CMAKE_{language}_FLAGS"] = shlex.join(flags)
    command: list[str | Path] = [apple / "bin/cmake", "-S", ROOT, "-B", BUILD, "-G", "Ninja"]
    command += ["--log-level=WARNING", *(f"-D{name}={value}" for name, value in settings.items())]
    only_brews = {"PKG_CONFIG_LIBDIR": f"{brew.prefix}/lib/pkgconfig"}
    subprocess.run(command, env=os.environ | only_brews, check=True)


def ninja(*words: str) -> None:
    if subprocess.run(["ninja", "-C", BUILD, "-k0", "--quiet", *words], check=False).returncode:
        sys.exit("tests/macos/link failed")


def lacking_symbols(programs: list[str]) -> dict[str, str]:
    """Compiles the programs. Returns what they need from elsewhere, with its bare name."""
    inputs = output_of("ninja", "-C", BUILD, "-t", "inputs", *programs).splitlines()
    objects = [name for name in inputs if name.endswith(".o")]
    ninja(*objects)
    files = [BUILD / name for name in objects]
    needed, defined = (
        set(output_of("llvm-nm-19", "-j", flag, *files).split()) for flag in ("-u", "-U")
    )
    symbols = sorted(needed - defined)
    return dict(zip(symbols, bare_names([symbol[1:] for symbol in symbols]), strict=True))


def links_without(program: str, words: str) -> bool:
    command = output_of("ninja", "-C", BUILD, "-t", "commands", "-s", f"bin/{program}")
    lesser = command.replace(words, "").replace(f"-o bin/{program} ", "-o lesser ")
    tried = subprocess.run(lesser, shell=True, cwd=BUILD, capture_output=True, check=False)
    return tried.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/macos/link")
    for name in ("--zig", "--libraries", "--openssl", "--apple"):
        parser.add_argument(name, type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    brew = Homebrew(WORK / f"brew-{options.libraries.name}", options.libraries, options.openssl)
    configure(options.zig, options.apple, brew)
    # The last is compiled only once the one before it is linked.
    for programs in (PROGRAMS[:-1], PROGRAMS):
        wanted = lacking_symbols(programs)
        brew.export(wanted)
        write_sdk(WORK / "sdk", options.zig, target_flags(options.zig), wanted)
        ninja(*programs)
    if not links_without("backseat-input", "-Wno-unused-command-line-argument"):
        sys.exit("backseat-input does not link by hand, so this check shows nothing")
    for words in ("-framework Carbon", f"{brew.prefix}/lib/libcrypto.tbd"):
        if links_without("backseat-input", words):
            sys.exit(f"backseat-input links without {words}, so this check shows nothing")
    print(f"{len(PROGRAMS)} programs link as arm64 Mach-O, with {len(wanted)} imported symbols")


main()
