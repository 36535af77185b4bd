# The multi-process tests are in Python, and import both APIs from build/python. The Python client
# is linked in beside them, since all three are the package `backseat`.

file(GLOB_RECURSE protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/*.proto)
set(stubs ${PROJECT_BINARY_DIR}/python)
file(GLOB client CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/clients/python/src/backseat/[a-z]*
     ${PROJECT_SOURCE_DIR}/clients/python/src/backseat/__init__.py)
list(FILTER client EXCLUDE REGEX "/v1$")
file(MAKE_DIRECTORY ${stubs}/backseat)
foreach(source IN LISTS client)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${stubs}/backseat/${name} SYMBOLIC)
endforeach()
add_custom_command(
  OUTPUT ${stubs}/stamp
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto --python_out=${stubs} --pyi_out=${stubs}
          --grpc_out=${stubs}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_python_plugin> ${protos}
  COMMAND ${CMAKE_COMMAND} -E touch ${stubs}/stamp
  DEPENDS ${protos})
add_custom_target(python_stubs ALL DEPENDS ${stubs}/stamp)

add_subdirectory(conformance)
if(APPLE)
  add_subdirectory(macos/native)
endif()
# For the fault campaign.
add_library(tripwire MODULE faults/tripwire.cc)

if(LINUX)
  add_subdirectory(fuzz EXCLUDE_FROM_ALL)
  pkg_check_modules(FLOOR REQUIRED IMPORTED_TARGET libisal xcb-shm)
  backseat_program(floor SOURCES benchmarks/x11/floor.cc
                   DEPS common_crypto common_x11 PkgConfig::FLOOR ${YUV_LIBRARY})
  backseat_program(mirror-host SOURCES fixtures/x11/mirror_host.cc DEPS backseat::mirror)
  set_target_properties(floor mirror-host PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endif()
