# What every platform's capture and input seams must do. The suite opens windows and sends input, so
# CTest leaves it out: tests/integration/platform/test_conformance.py gives it a private X desktop.

add_executable(conformance-window window_main.cc)
target_link_libraries(conformance-window PRIVATE conformance_canvas)
target_precompile_headers(conformance-window REUSE_FROM backseat_pch)

add_executable(conformance-suite capture_seam_test.cc input_seam_test.cc seams.cc test_window.cc)
target_compile_options(conformance-suite PRIVATE -O0)
target_link_libraries(conformance-suite PRIVATE ${CAPTURE_BACKENDS} ${INPUT_BACKENDS} GTest::gmock_main)
target_precompile_headers(conformance-suite REUSE_FROM backseat_pch_test)
add_dependencies(conformance-suite conformance-window)

# Defines conformance_canvas, which has OpenCanvas.
foreach(backend IN LISTS BACKSEAT_BACKENDS)
  add_subdirectory(${backend})
endforeach()

set_target_properties(conformance-suite conformance-window PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin UNITY_BUILD ON)
