# What `cmake --install` and `cpack -G DEB` deliver. Only the systemd units name the prefix.

include(GNUInstallDirs)
set(share ${CMAKE_INSTALL_DATADIR})

# The programs find each other in their own folder.
install(TARGETS backseat backseat-capture backseat-console backseat-coordinator backseat-input
                backseat-mirror backseat-proxy backseat-video)
install(PROGRAMS deploy/demo DESTINATION ${share}/backseat)
install(DIRECTORY proto/backseat/v1 DESTINATION ${share}/backseat/proto/backseat)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES CHANGELOG.md README.md SECURITY.md SKILL.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

# Installs what `backseat ARGUMENT...` prints.
function(backseat_install_printed folder name)
  set(file ${PROJECT_BINARY_DIR}/printed/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/printed)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:backseat>\" ${ARGN}
                                OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${folder})
endfunction()
backseat_install_printed(${CMAKE_INSTALL_MANDIR}/man1 backseat.1 manual)
backseat_install_printed(${share}/bash-completion/completions backseat completions bash)
backseat_install_printed(${share}/zsh/vendor-completions _backseat completions zsh)
backseat_install_printed(${share}/fish/vendor_completions.d backseat.fish completions fish)

# systemd looks in share/ under /usr, /usr/local and ~/.local alike.
foreach(unit IN ITEMS backseat.service backseat-session.service)
  install(CODE "
    cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
    string(REPLACE % %% installed_program \"\${prefix}/${CMAKE_INSTALL_BINDIR}/backseat\")
    configure_file(\"${PROJECT_SOURCE_DIR}/deploy/systemd/${unit}.in\"
                   \"${PROJECT_BINARY_DIR}/printed/${unit}\" @ONLY)")
  install(FILES ${PROJECT_BINARY_DIR}/printed/${unit} DESTINATION ${share}/systemd/user)
endforeach()

function(backseat_package_list variable name)
  set(file ${PROJECT_SOURCE_DIR}/deploy/packages/${name}.txt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(STRINGS ${file} packages REGEX "^[a-z0-9]")
  list(JOIN packages ", " joined)
  set(${variable} ${joined} PARENT_SCOPE)
endfunction()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Backseat project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "lets agents see and operate windows in the background")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A gRPC server that observes desktop windows and sends them input, while a\nperson keeps the pointer and the keyboard. Each action runs at most once\nand gets a signed receipt.")
set(CPACK_DEBIAN_PACKAGE_SECTION x11)
# It depends on the libraries of the system that it is built on.
cmake_host_system_information(RESULT system QUERY DISTRIB_ID DISTRIB_VERSION_ID)
string(REGEX REPLACE "[^a-z0-9.]" "" CPACK_DEBIAN_PACKAGE_RELEASE "${system}")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
backseat_package_list(CPACK_DEBIAN_PACKAGE_DEPENDS run)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
backseat_package_list(CPACK_DEBIAN_PACKAGE_SUGGESTS quickstart)
include(CPack)
