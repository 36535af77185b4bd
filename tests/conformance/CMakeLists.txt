# What every platform's capture and input seams must do. The suite opens windows and sends input, so
# CTest leaves it out: tests/integration/platform/test_conformance.py gives it a private desktop.

add_executable(conformance-suite capture_seam_test.cc input_seam_test.cc seams.cc test_window.cc)
target_compile_options(conformance-suite PRIVATE -O0)
target_link_libraries(conformance-suite PRIVATE ${CAPTURE_BACKENDS} ${INPUT_BACKENDS} GTest::gmock_main)
target_precompile_headers(conformance-suite REUSE_FROM backseat_pch_test)

set_target_properties(conformance-suite PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin UNITY_BUILD ON)

foreach(backend IN LISTS BACKSEAT_BACKENDS)
  # Defines the library that has OpenCanvas.
  add_subdirectory(${backend})
  set(window conformance-window-${backend})
  add_executable(${window} window_main.cc)
  target_link_libraries(${window} PRIVATE conformance_canvas_${backend})
  target_precompile_headers(${window} REUSE_FROM backseat_pch)
  set_target_properties(${window} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_dependencies(conformance-suite ${window})
endforeach()
