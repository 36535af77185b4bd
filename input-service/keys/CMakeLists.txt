backseat_library(input_keys
  SOURCES control_follower.cc focus_moves.cc typed_text.cc
  DEPS common_rpc input_elements)

backseat_test(keys_test
  SOURCES control_follower_test.cc typed_text_test.cc
  DEPS input_keys)
if(BUILD_TESTING)
  target_compile_options(keys_test PRIVATE -Wno-missing-field-initializers)
endif()
