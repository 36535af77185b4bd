backseat_library(input_platform
  SOURCES connect.mm system_ax.mm system_session.mm
  DEPS
    common_macos input_quartz "-framework AppKit" "-framework ApplicationServices"
    "-framework Carbon")
# For MakeAccessibility.
target_link_libraries(input_elements PUBLIC input_platform)
