# The three kinds of target, each with a precompiled header.

add_library(backseat_base INTERFACE)
target_include_directories(backseat_base INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(backseat_base INTERFACE BACKSEAT_VERSION="${PROJECT_VERSION}")
target_link_libraries(backseat_base INTERFACE
  absl::status absl::statusor absl::strings absl::str_format absl::cleanup
  protobuf::libprotobuf spdlog::spdlog)

set(BACKSEAT_BASE_HEADERS
  <algorithm> <chrono> <condition_variable> <filesystem> <functional> <map> <memory> <mutex>
  <optional> <span> <string> <thread> <variant> <vector>
  <absl/status/statusor.h> <absl/strings/str_cat.h> <absl/strings/str_format.h>
  <google/protobuf/duration.pb.h> <google/protobuf/timestamp.pb.h>
  <google/protobuf/generated_enum_reflection.h> <spdlog/spdlog.h>)

function(backseat_precompiled_header name)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cc CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cc)
  if(APPLE)
    # A header is precompiled for each language that the target has a source in.
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty_objc.mm CONTENT "")
    target_sources(${name} PRIVATE ${PROJECT_BINARY_DIR}/empty_objc.mm)
  endif()
  target_link_libraries(${name} PRIVATE backseat_base)
  target_precompile_headers(${name} PRIVATE ${BACKSEAT_BASE_HEADERS} ${ARGN})
endfunction()

backseat_precompiled_header(backseat_pch)
backseat_precompiled_header(backseat_pch_rpc <grpcpp/grpcpp.h> <grpcpp/impl/codegen/proto_utils.h>)
if(BUILD_TESTING)
  backseat_precompiled_header(backseat_pch_test <gmock/gmock.h> <gtest/gtest.h>)
  target_compile_options(backseat_pch_test PRIVATE -O0)
  target_link_libraries(backseat_pch_test PRIVATE GTest::gmock_main)
endif()

# backseat_library(name [RPC] [HOT] SOURCES ... DEPS ...)
# RPC: the sources include gRPC's headers. HOT: they loop over pixels.
function(backseat_library name)
  cmake_parse_arguments(ARG "RPC;HOT" "" "SOURCES;DEPS" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  target_link_libraries(${name} PUBLIC backseat_base ${ARG_DEPS})
  if(ARG_HOT)
    # GCC 12 crashes on a precompiled header that was made at another level.
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O3>)
  elseif(ARG_RPC)
    target_link_libraries(${name} PUBLIC gRPC::grpc++)
    target_precompile_headers(${name} REUSE_FROM backseat_pch_rpc)
  else()
    target_precompile_headers(${name} REUSE_FROM backseat_pch)
  endif()
endfunction()

# backseat_program(name SOURCES ... DEPS ...)
function(backseat_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;DEPS" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE backseat_base ${ARG_DEPS})
  target_precompile_headers(${name} REUSE_FROM backseat_pch_rpc)
endfunction()

# backseat_test(name SOURCES ... DEPS ...): a GoogleTest program that CTest runs.
function(backseat_test name)
  if(NOT BUILD_TESTING)
    return()
  endif()
  cmake_parse_arguments(ARG "" "" "SOURCES;DEPS" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE backseat_base ${ARG_DEPS} GTest::gmock_main)
  target_precompile_headers(${name} REUSE_FROM backseat_pch_test)
  add_test(NAME ${name} COMMAND ${name})
endfunction()
