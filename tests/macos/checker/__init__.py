"""Type-checks the macOS build on Linux. tests/macos/check is the way in."""
