set(swiftui ${CMAKE_CURRENT_BINARY_DIR}/libprobe_swiftui.dylib)
add_custom_command(
  OUTPUT ${swiftui}
  COMMAND xcrun swiftc -emit-library -module-name ProbeSwiftUi
          -target ${CMAKE_HOST_SYSTEM_PROCESSOR}-apple-macos${CMAKE_OSX_DEPLOYMENT_TARGET}
          -Xlinker -install_name -Xlinker ${swiftui}
          -o ${swiftui} ${CMAKE_CURRENT_SOURCE_DIR}/probe.swift
  DEPENDS probe.swift
  VERBATIM)
add_custom_target(probe_swiftui DEPENDS ${swiftui})

add_executable(probe-macos probe.mm)
add_dependencies(probe-macos probe_swiftui)
target_link_libraries(probe-macos PRIVATE common_rpc ${swiftui} "-framework AppKit" "-framework WebKit")
set_target_properties(probe-macos PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
