"""Where the sources and the build are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
BUILD = ROOT / os.environ.get("BACKSEAT_BUILD", "build")
BIN = BUILD / "bin"
# Every process of ours must get these, or its sanitizer's reports are lost.
SANITIZER_OPTIONS = {
    name: os.environ[name]
    for name in ("ASAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS")
    if name in os.environ
}
