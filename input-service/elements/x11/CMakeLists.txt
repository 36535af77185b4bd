pkg_check_modules(SD_BUS REQUIRED IMPORTED_TARGET GLOBAL libsystemd)

target_sources(input_elements PRIVATE
  app_directory.cc atspi.cc atspi_window.cc bulk_read.cc bus.cc bus_locator.cc changes.cc
  describer.cc element_at.cc habits.cc page_members.cc placement.cc popovers.cc questions.cc
  reference.cc shown_objects.cc tree_events.cc visible_cells.cc vocabulary.cc)
target_link_libraries(input_elements PUBLIC common_x11 PkgConfig::SD_BUS)

if(BUILD_TESTING)
  target_sources(elements_test PRIVATE placement_test.cc)
endif()
