"""A Homebrew prefix and an SDK whose libraries are stubs, which list only what each one exports."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from clang import cindex
from clang.cindex import CursorKind

from . import audit  # noqa: F401 - it names clang's library
from .compiler import ROOT

DECLARATIONS = ROOT / "tests/macos/sdk"
# Linking the first brings in the others.
UMBRELLAS = {
    "AppKit": ("ApplicationServices", "CoreFoundation", "CoreGraphics", "Foundation"),
    "ApplicationServices": ("CoreGraphics",),
    "Carbon": ("ApplicationServices", "CoreGraphics"),
    "Foundation": ("CoreFoundation",),
}
# With what the compiler's own runtime has.
OF_LIBCXX = re.compile(
    r"std::|operator|__cxxabiv1::|__cxa_|__gxx_|__dynamic_cast|__divdc3|[a-z]+\*?$"
)
OF_LIBOBJC = re.compile(r"_(_?objc_|class_|method_|sel_|OBJC_\w+\$_NSObject$)")
SHARED = re.compile(r"\.(so[.\d]*|a)\b")


def output_of(*command: str | Path, given: str = "") -> str:
    return subprocess.check_output(command, input=given, text=True)


def write_stub(file: Path, name: str, symbols: Iterable[str], local: Iterable[str] = ()) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(
        f"--- !tapi-tbd\ntbd-version: 4\ntargets: [arm64-macos]\ninstall-name: '{name}'\n"
        f"exports:\n  - targets: [arm64-macos]\n    symbols: {json.dumps(sorted(symbols))}\n"
        f"    thread-local-symbols: {json.dumps(sorted(local))}\n...\n"
    )


def bare_names(symbols: list[str]) -> list[str]:
    """Without parameters and template arguments, in which libc++ and libstdc++ differ."""
    names = []
    for name in output_of("llvm-cxxfilt-19", "-n", given="\n".join(symbols)).splitlines():
        bare = re.sub(r"\[abi:\w+\]|(?<=operator)(\(\)|[^(]*)", "", name)
        while (less := re.sub(r"<[^<>]*>|\([^()]*\)", "", bare)) != bare:
            bare = less
        names.append(re.sub(r"( const| &+)+$", "", bare).split()[-1])
    return names


class Homebrew:
    """conda-forge's Linux builds give the headers, the CMake files and the exported names."""

    def __init__(self, prefix: Path, libraries: Path, openssl: Path) -> None:
        self.prefix = prefix
        self.sources = {
            SHARED.sub("", file.name): file.resolve()
            for file in [*libraries.glob("lib/lib*.so"), *openssl.glob("lib/lib[cs]*.so")]
        } | {"libyuv": next(Path("/usr/lib").glob("*/libyuv.so"))}
        if not prefix.exists():
            self._lay_out(libraries, openssl)

    def _lay_out(self, libraries: Path, openssl: Path) -> None:
        prefix = self.prefix
        for folder in ("include", "opt", "libyuv/include"):
            (prefix / folder).mkdir(parents=True)
        for entry in libraries.glob("include/*"):
            own = openssl / "include/openssl" if entry.name == "openssl" else entry
            (prefix / "include" / entry.name).symlink_to(own)
        (prefix / "bin").symlink_to(libraries / "bin")
        (prefix / "opt/sqlite").symlink_to(prefix)
        for part in ("lib/cmake", "lib/pkgconfig", "share/cmake", "share/pkgconfig"):
            for file in filter(Path.is_file, (libraries / part).rglob("*")):
                text = SHARED.sub(".tbd", file.read_text().replace(str(libraries), str(prefix)))
                text = re.sub(r"(?<=[;:\"])rt(?=[;>\"])|-l(rt|atomic)\b", "", text)
                # With this the HTTP library would need CFNetwork, for what only a client does.
                text = re.sub(
                    "CPPHTTPLIB_USE_NON_BLOCKING_GETADDRINFO|-framework CFNetwork ?", "", text
                )
                copy = prefix / file.relative_to(libraries)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_text(text.replace("NOT CMAKE_CROSSCOMPILING", "TRUE"))
        for library in [*self.sources, *(file.stem for file in libraries.glob("lib/*.a"))]:
            write_stub(prefix / f"lib/{library}.tbd", f"{prefix}/lib/{library}.dylib", ())
        # Homebrew's has this file, and conda-forge's only the headers.
        (prefix / "lib/pkgconfig/tomlplusplus.pc").write_text("Name:\nDescription:\nVersion: 3\n")
        (prefix / "brew").write_text(f"#!/bin/sh\necho '{prefix}'\n")
        (prefix / "brew").chmod(0o755)
        (prefix / "libyuv/include/libyuv").symlink_to("/usr/include/libyuv")
        (prefix / "libyuv/CMakeLists.txt").write_text(
            "add_library(yuv INTERFACE)\n"
            f"target_link_libraries(yuv INTERFACE {prefix}/lib/libyuv.tbd)\n"
        )

    def export(self, wanted: dict[str, str]) -> None:
        """`wanted` has the bare name of each symbol that the programs lack."""
        for library, source in self.sources.items():
            table = subprocess.run(
                ["nm", "-D", "--defined-only", "--format=sysv", source],
                capture_output=True,
                text=True,
                check=False,
            ).stdout
            rows = [line.replace(" ", "").split("|") for line in table.splitlines() if "|" in line]
            names = bare_names([row[0].partition("@")[0] for row in rows])
            is_local = {name: row[3] == "TLS" for name, row in zip(names, rows, strict=True)}
            if library == "libabsl_synchronization":
                # Inline but on Apple's systems.
                is_local |= {name: False for name in wanted.values() if name.endswith("::~Mutex")}
            offered = [s for s, name in wanted.items() if name in is_local and "std::" not in name]
            write_stub(
                self.prefix / f"lib/{library}.tbd",
                f"{self.prefix}/lib/{library}.dylib",
                [symbol for symbol in offered if not is_local[wanted[symbol]]],
                [symbol for symbol in offered if is_local[wanted[symbol]]],
            )


def declared_in(framework: Path, flags: list[str]) -> set[str]:
    header = framework / f"{framework.name}.h"
    words = ["-x", "objective-c++", *flags, f"-I{DECLARATIONS}"]
    symbols = set()
    for cursor in cindex.Index.create().parse(str(header), words).cursor.walk_preorder():
        if not str(cursor.location.file).startswith(f"{framework}/"):
            continue
        if cursor.kind in (CursorKind.FUNCTION_DECL, CursorKind.VAR_DECL):
            symbols.add(f"_{cursor.spelling}")
        elif cursor.kind == CursorKind.OBJC_INTERFACE_DECL:
            symbols |= {f"_OBJC_{kind}_$_{cursor.spelling}" for kind in ("CLASS", "METACLASS")}
    return symbols


def write_sdk(root: Path, zig: Path, flags: list[str], wanted: dict[str, str]) -> None:
    """libc is Zig's list of Apple's own, and a framework exports what we have declared of it."""
    lib = root / "usr/lib"
    of_libcxx = [s for s, name in wanted.items() if s.startswith("__") and OF_LIBCXX.match(name)]
    write_stub(lib / "libc++.tbd", "/usr/lib/libc++.1.dylib", of_libcxx)
    of_libobjc = set(filter(OF_LIBOBJC.match, wanted))
    write_stub(lib / "libobjc.tbd", "/usr/lib/libobjc.A.dylib", of_libobjc)
    for name in ("System", "dl", "m", "pthread"):
        shutil.copyfile(zig / "libc/darwin/libSystem.tbd", lib / f"lib{name}.tbd")
    own = {f.name: declared_in(f, flags) for f in DECLARATIONS.iterdir() if f.is_dir()}
    own["CoreFoundation"] |= {"___CFConstantStringClassReference", "___NSArray0__struct"}
    own["Foundation"] |= of_libobjc | {s for s in wanted if re.match(r"_OBJC_.*_NSConstant", s)}
    for name, symbols in own.items():
        place = f"System/Library/Frameworks/{name}.framework/{name}"
        inherited = (own[other] for other in UMBRELLAS.get(name, ()))
        write_stub(root / f"{place}.tbd", f"/{place}", symbols.union(*inherited))
