backseat_library(capture_platform
  SOURCES capture_kit_screen.mm macos_platform.cc presence.mm sample_buffer.mm
  DEPS
    capture_streams common_macos "-framework AppKit" "-framework CoreGraphics"
    "-framework CoreMedia" "-framework CoreVideo" "-framework ScreenCaptureKit")
