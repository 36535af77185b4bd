backseat_library(conformance_canvas_x11
  SOURCES canvas.cc
  DEPS common_rpc PkgConfig::XCB_COMMON)

# Only X11 has a trap for keys, and its test needs the same private desktop.
target_sources(conformance-suite PRIVATE key_trap_test.cc)
