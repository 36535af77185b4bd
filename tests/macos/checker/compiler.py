"""Runs clang's front end for an arm64 Mac, on Zig's copy of Apple's libc and on libc++."""

import fcntl
import hashlib
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
CLANG = "clang-19"
LIBCXX_FEATURES = [
    *("THREADS", "MONOTONIC_CLOCK", "FILESYSTEM", "LOCALIZATION", "UNICODE", "WIDE_CHARACTERS"),
    *("RANDOM_DEVICE", "VENDOR_AVAILABILITY_ANNOTATIONS"),
]
# This libc++ has them, and that of Xcode 16 does not. It rejects floating from_chars by itself.
LACKING = re.compile(
    r"std::(jthread|stop_(token|source|callback)|atomic_ref|osyncstream|execution)\b"
    r"|<(stop_token|syncstream|execution)>"
)
MOST_TOGETHER = 12


def is_test(source: Path) -> bool:
    return source.stem.endswith("_test")


def in_groups(sources: list[Path]) -> list[list[Path]]:
    """Neighbours go together. What only a Mac compiles goes alone, to show a missing include."""
    kinds: dict[tuple[Path, bool], list[Path]] = {}
    for source in sources:
        alone = "macos" in source.relative_to(ROOT).parts
        kinds.setdefault((source if alone else source.parent, is_test(source)), []).append(source)
    groups = [
        kind[start : start + MOST_TOGETHER]
        for kind in kinds.values()
        for start in range(0, len(kind), MOST_TOGETHER)
    ]
    return sorted(groups, key=len, reverse=True)


def target_flags(zig: Path) -> list[str]:
    own_headers = subprocess.check_output([CLANG, "-print-resource-dir"], text=True).strip()
    return [
        *("-target", "arm64-apple-macos14.2", "-std=c++20", "-nostdinc", "-fobjc-arc"),
        f"-isystem{zig}/libcxx/include",
        f"-isystem{zig}/libcxxabi/include",
        f"-isystem{own_headers}/include",
        f"-isystem{zig}/libc/include/any-macos-any",
        "-D_LIBCPP_ABI_VERSION=1",
        "-D_LIBCPP_ABI_NAMESPACE=__1",
        "-D_LIBCPP_PSTL_BACKEND_SERIAL",
        "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE",
        *(f"-D_LIBCPP_HAS_{feature}=1" for feature in LIBCXX_FEATURES),
    ]


def find_lacking(source: Path) -> list[str]:
    lines = enumerate(source.read_text().splitlines(), 1)
    weak = [
        f"{source}:{number}: fsync stops at the drive's cache; use SyncFile"
        for number, line in lines
        if "fsync(" in line and source != ROOT / "common/os/files.cc"
    ]
    return weak + [
        f"{source}:{number}: Apple's libc++ lacks {found[0]}"
        for number, line in enumerate(source.read_text().splitlines(), 1)
        if (found := LACKING.search(line.partition("//")[0]))
    ]


def make_once(product: Path, make: Callable[[], object]) -> None:
    """Safe against other threads and runs, and against a run that was cut short."""
    done = product.with_name(product.name + ".done")
    with product.with_name(product.name + ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not done.exists():
            make()
            done.touch()


class Compiler:
    """Keeps generated code and precompiled headers in a folder named after what went into them."""

    def __init__(self, zig: Path, libraries: Path, openssl: Path, cache: Path) -> None:
        self.libraries = libraries
        self.protos = sorted((ROOT / "proto").rglob("*.proto"))
        targets = (ROOT / "cmake/targets.cmake").read_text()
        self.base_headers = re.findall(r"<\S+?>", targets.split("BASE_HEADERS")[1].split(")")[0])
        flags = [*target_flags(zig), "-Wall", "-Wextra", "-Wno-missing-field-initializers"]
        flags += ["-Werror", "-DNDEBUG", '-DBACKSEAT_VERSION="0"', "-DSPDLOG_COMPILED_LIB"]
        flags += [
            "-DSPDLOG_FMT_EXTERNAL",
            "-DCPPHTTPLIB_OPENSSL_SUPPORT",
            "-DCPPHTTPLIB_DISABLE_MACOSX_AUTOMATIC_ROOT_CERTIFICATES",
            "-Wunguarded-availability",
            f"-isystem{openssl}/include",
            f"-isystem{libraries}/include",
        ]
        inputs = [
            *flags,
            *self.base_headers,
            *(p.read_text() for p in [Path(__file__), *self.protos]),
        ]
        self.folder = cache / hashlib.sha256("".join(inputs).encode()).hexdigest()[:16]
        self.include = self.folder / "include"
        self.include.mkdir(parents=True, exist_ok=True)
        self.flags = [*flags, f"-isystem{self.include}"]
        make_once(self.include, self._gather_headers)

    def check(self, source: Path, sdk: Path) -> list[str]:
        """Returns clang's complaints."""
        return self._compile([source], sdk)

    def check_together(self, sources: list[Path], sdk: Path) -> list[str]:
        """As check() on each, several times sooner, since they share headers and templates."""
        complaint = "".join(self._compile(sources, sdk))
        if not complaint or len(sources) == 1:
            return [complaint] if complaint else []
        # Their private names may only have clashed, so what is blamed gets a run of its own.
        blamed = [] if "fatal error" in complaint else [s for s in sources if f"{s}:" in complaint]
        return [fault for source in blamed or sources for fault in self.check(source, sdk)]

    def _compile(self, sources: list[Path], sdk: Path) -> list[str]:
        """As one unit. Frameworks count as system headers, as on a Mac."""
        *others, last = sources
        language = "objective-c++" if last.suffix == ".mm" else "c++"
        precompiled = self._precompiled(language, is_test(last))
        command = [CLANG, "-fsyntax-only", "-x", language, *self.flags, f"-isystem{sdk}"]
        command += [f"-I{ROOT}", f"-I{ROOT}/tests", "-include-pch", str(precompiled)]
        command += ["-ferror-limit=0", *(f"-include{other}" for other in others), str(last)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        return [result.stderr or f"{last}: fatal error in clang"] if result.returncode else []

    def _gather_headers(self) -> None:
        # Never all of /usr/include, or a header that only Linux has would be found.
        (self.include / "libyuv").unlink(missing_ok=True)
        (self.include / "libyuv").symlink_to("/usr/include/libyuv")
        outputs = [f"--cpp_out={self.include}", f"--grpc_out={self.include}"]
        plugin = f"--plugin=protoc-gen-grpc={self.libraries}/bin/grpc_cpp_plugin"
        subprocess.run(
            [self.libraries / "bin/protoc", f"-I{ROOT}/proto", *outputs, plugin, *self.protos],
            check=True,
        )

    def _precompiled(self, language: str, for_tests: bool) -> Path:
        """The headers that the real build precompiles, and the messages, which are as slow."""
        header = self.folder / f"{language}{'-test' if for_tests else ''}.h"
        product = header.with_suffix(".pch")

        def make() -> None:
            names = [f"<{p.relative_to(ROOT / 'proto').with_suffix('.pb.h')}>" for p in self.protos]
            names = self.base_headers + names + ["<gmock/gmock.h>"] * for_tests
            header.write_text("".join(f"#include {name}\n" for name in names))
            command = [
                CLANG,
                "-x",
                f"{language}-header",
                *self.flags,
                "-fpch-instantiate-templates",
            ]
            subprocess.run([*command, str(header), "-o", str(product)], check=True)

        make_once(product, make)
        return product
