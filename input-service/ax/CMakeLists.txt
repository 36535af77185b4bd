backseat_library(input_ax
  SOURCES ax_queries.cc ax_vocabulary.cc ax_window.cc
  DEPS input_elements)
set_target_properties(input_ax PROPERTIES UNITY_BUILD ON)
target_compile_options(input_ax PUBLIC -Wno-missing-field-initializers)

backseat_test(ax_test
  SOURCES ax_test.cc
  DEPS input_ax)
