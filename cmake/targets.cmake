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
# A precompiled header serves only sources with the same macros, and gRPC may bring some.
target_link_libraries(backseat_pch_rpc PRIVATE gRPC::grpc++)
if(BUILD_TESTING)
  add_custom_target(unit_tests)
  backseat_precompiled_header(backseat_pch_test <gmock/gmock.h> <gtest/gtest.h>)
  target_compile_options(backseat_pch_test PRIVATE -O0)
  target_link_libraries(backseat_pch_test PRIVATE GTest::gmock_main)
endif()

# Fails the build of `target` if one of `files` includes a header of ours that is neither among them
# nor in DEPS. A library can name only those declared before it, so there are no cycles.
function(backseat_check_includes target)
  cmake_parse_arguments(ARG "" "" "FILES;DEPS" ${ARGN})
  set(headers ${ARG_FILES})
  list(FILTER headers INCLUDE REGEX "\\.h$")
  foreach(dependency IN LISTS ARG_DEPS)
    get_property(its GLOBAL PROPERTY "BACKSEAT_HEADERS_OF_${dependency}")
    list(APPEND headers ${its})
  endforeach()
  list(REMOVE_DUPLICATES headers)
  set_property(GLOBAL PROPERTY BACKSEAT_HEADERS_OF_${target} ${headers})
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${target}_includes)
  file(CONFIGURE OUTPUT ${stem}.cmake CONTENT "
    set(root \"${PROJECT_SOURCE_DIR}\")
    set(target ${target})
    set(files \"${ARG_FILES}\")
    set(headers \"${headers}\")
    include(\"${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake\")")
  add_custom_command(
    OUTPUT ${stem}.checked
    COMMAND ${CMAKE_COMMAND} -P ${stem}.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${stem}.checked
    DEPENDS ${stem}.cmake ${ARG_FILES}
    COMMENT "Checking the includes of ${target}")
  add_custom_target(${target}_includes DEPENDS ${stem}.checked)
  add_dependencies(${target} ${target}_includes)
endfunction()

# backseat_library(name [RPC] FILES pattern... [EXCEPT pattern...] [HOT file...] DEPS ...)
# Its files that end in _test.cc make the test ${name}_test, and only a Mac compiles those in .mm.
# RPC: the sources include gRPC's headers. HOT: these loop over pixels.
# SOURCES, in place of FILES, is for generated code.
function(backseat_library name)
  cmake_parse_arguments(ARG "RPC" "" "FILES;EXCEPT;HOT;SOURCES;DEPS" ${ARGN})
  if(ARG_FILES)
    file(GLOB files LIST_DIRECTORIES false CONFIGURE_DEPENDS ${ARG_FILES})
    file(GLOB excepted CMakeLists.txt ${ARG_EXCEPT})
    list(REMOVE_ITEM files ${excepted})
    list(FILTER files INCLUDE REGEX "\\.(h|cc|mm)$")
  endif()
  if(NOT APPLE)
    list(FILTER files EXCLUDE REGEX "\\.mm$")
  endif()
  set(tests ${files})
  list(FILTER tests INCLUDE REGEX "_test\\.cc$")
  set(sources ${files} ${ARG_SOURCES})
  list(FILTER sources EXCLUDE REGEX "(_test\\.cc|\\.h)$")
  if(NOT sources)
    set(sources ${PROJECT_BINARY_DIR}/empty.cc)
  endif()

  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC backseat_base ${ARG_DEPS} $<$<BOOL:${ARG_RPC}>:gRPC::grpc++>)
  if(ARG_RPC)
    target_precompile_headers(${name} REUSE_FROM backseat_pch_rpc)
  else()
    target_precompile_headers(${name} REUSE_FROM backseat_pch)
  endif()
  # GCC 12 crashes on a precompiled header that was made at another level.
  set_source_files_properties(${ARG_HOT} PROPERTIES
    COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
  if(files)
    # The files of a folder share their headers, so as one they compile in a fraction of the time.
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    list(FILTER sources INCLUDE REGEX "\\.cc$")
    foreach(source IN LISTS sources)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    backseat_check_includes(${name} FILES ${files} DEPS ${ARG_DEPS})
  endif()
  if(tests)
    backseat_test(${name}_test SOURCES ${tests} DEPS ${name})
  endif()
endfunction()

# backseat_program(name SOURCES ... DEPS ...)
function(backseat_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;DEPS" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE backseat_base ${ARG_DEPS} gRPC::grpc++)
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
  add_dependencies(unit_tests ${name})
endfunction()
