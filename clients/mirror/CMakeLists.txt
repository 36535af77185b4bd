backseat_library(mirror_core
  SOURCES layout.cc options.cc panel.cc spring.cc stack.cc tile_look.cc
  DEPS common_rpc common_overlay)

# What a host app links; mirror.h is its header.
backseat_library(backseat_mirror SOURCES feed.cc mirror.cc DEPS cli_connection mirror_core)
add_library(backseat::mirror ALIAS backseat_mirror)
target_compile_features(backseat_mirror INTERFACE cxx_std_20)
add_subdirectory(${BACKSEAT_PLATFORM})

backseat_library(mirror_command SOURCES mirror_command.cc DEPS cli)
target_link_libraries(backseat PRIVATE mirror_command)
backseat_program(backseat-mirror SOURCES main.cc DEPS backseat_mirror mirror_command)

backseat_test(mirror_test SOURCES motion_test.cc panel_test.cc DEPS mirror_core)
