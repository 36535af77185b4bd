backseat_library(input_elements
  SOURCES
    accessible_elements.cc choice_actions.cc date_parts.cc element_actions.cc element_facts.cc
    element_step.cc covers.cc number_actions.cc pointer_actions.cc technique.cc text_actions.cc
    focus_reader.cc tree_reader.cc uptake.cc
  DEPS common_rpc)
# Designated initializers here leave fields at their defaults on purpose.
target_compile_options(input_elements PRIVATE -Wno-missing-field-initializers)

backseat_test(elements_test
  SOURCES
    accessible_elements_test.cc covers_test.cc date_parts_test.cc technique_test.cc
    tree_reader_test.cc uptake_test.cc
  DEPS input_elements)
if(BUILD_TESTING)
  target_compile_options(elements_test PRIVATE -Wno-missing-field-initializers)
endif()

# Adds MakeAccessibility. On a Mac, input_platform has it.
if(NOT APPLE)
  add_subdirectory(x11)
endif()
