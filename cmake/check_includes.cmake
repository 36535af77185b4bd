# Run at build time by backseat_check_includes, which sets root, target, files and headers.
cmake_minimum_required(VERSION 3.25)

foreach(file IN LISTS files)
  file(STRINGS ${file} lines REGEX "^#(include|import) \"")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "^[^\"]*\"([^\"]*)\".*" "${root}/\\1" header "${line}")
    if(EXISTS ${header} AND NOT header IN_LIST headers)
      message(SEND_ERROR "${file} includes ${header}, which is in no layer below ${target}. "
                         "Move the shared part down, or add its library to the DEPS of ${target}.")
    endif()
  endforeach()
endforeach()
