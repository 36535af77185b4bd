# Writes OUTPUT, the source of page_files.h, from the files that the console serves out of FOLDER.
file(GLOB files ${FOLDER}/*.css ${FOLDER}/*.html ${FOLDER}/*.js)
set(rows "")
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(READ ${file} content)
  string(APPEND rows "{\"${name}\", R\"page(${content})page\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"clients/console/page_files.h\"
const std::map<std::string, std::string_view>& backseat::console::PageFiles() {
  static const auto& files = *new std::map<std::string, std::string_view>{\n${rows}};
  return files;
}
")
