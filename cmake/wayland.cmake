# Makes the library wayland_protocols: what wayland-scanner generates of each protocol that the proxy
# relays, behind the one header wayland_protocols.h.

pkg_check_modules(WAYLAND REQUIRED IMPORTED_TARGET GLOBAL wayland-client>=1.21)
pkg_check_modules(WAYLAND_PROTOCOLS REQUIRED wayland-protocols>=1.31)
pkg_get_variable(standard wayland-protocols pkgdatadir)
find_program(WAYLAND_SCANNER wayland-scanner REQUIRED)

set(files
  stable/presentation-time/presentation-time
  stable/viewporter/viewporter
  stable/xdg-shell/xdg-shell
  staging/fractional-scale/fractional-scale-v1
  staging/xdg-activation/xdg-activation-v1
  unstable/idle-inhibit/idle-inhibit-unstable-v1
  unstable/keyboard-shortcuts-inhibit/keyboard-shortcuts-inhibit-unstable-v1
  unstable/pointer-constraints/pointer-constraints-unstable-v1
  unstable/pointer-gestures/pointer-gestures-unstable-v1
  unstable/primary-selection/primary-selection-unstable-v1
  unstable/relative-pointer/relative-pointer-unstable-v1
  unstable/tablet/tablet-unstable-v2
  unstable/text-input/text-input-unstable-v3
  unstable/xdg-decoration/xdg-decoration-unstable-v1
  unstable/xdg-foreign/xdg-foreign-unstable-v1
  unstable/xdg-foreign/xdg-foreign-unstable-v2
  unstable/xdg-output/xdg-output-unstable-v1)
list(TRANSFORM files REPLACE ".+" "${standard}/\\0.xml")
file(GLOB ours CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/common/wayland/protocols/*.xml)

set(folder ${PROJECT_BINARY_DIR}/generated/wayland)
foreach(file IN LISTS files ours)
  cmake_path(GET file STEM name)
  add_custom_command(
    OUTPUT ${folder}/${name}.h ${folder}/${name}.inc
    COMMAND ${WAYLAND_SCANNER} client-header ${file} ${folder}/${name}.h
    COMMAND ${WAYLAND_SCANNER} private-code ${file} ${folder}/${name}.inc
    DEPENDS ${file})
  list(APPEND outputs ${folder}/${name}.h ${folder}/${name}.inc)
  string(APPEND headers "#include \"${name}.h\"\n")
  string(APPEND tables "#include \"${name}.inc\"\n")
endforeach()
file(CONFIGURE OUTPUT ${folder}/wayland_protocols.h CONTENT "#pragma once\n${headers}")
# The tables are C, which compiles as C++ once the headers have declared them.
file(CONFIGURE OUTPUT ${folder}/tables.cc CONTENT "#include \"wayland_protocols.h\"\n${tables}")

add_library(wayland_protocols STATIC ${folder}/tables.cc ${outputs})
target_compile_options(wayland_protocols PRIVATE -w)
target_include_directories(wayland_protocols SYSTEM PUBLIC ${folder})
target_link_libraries(wayland_protocols PUBLIC PkgConfig::WAYLAND)
