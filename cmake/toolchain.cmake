# How every target is compiled.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Most code only moves messages about, and compiles much sooner at this level.
# Pixel loops ask for more with the HOT option of backseat_library.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
if(BACKSEAT_OPTIMIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
endif()

add_compile_options(-pthread -Wall -Wextra -Wno-missing-field-initializers
                    $<$<BOOL:${BACKSEAT_WERROR}>:-Werror>)
add_link_options(-pthread $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)

set(BACKSEAT_SANITIZE "" CACHE STRING "What -fsanitize= takes, such as address,undefined")
if(BACKSEAT_SANITIZE)
  add_compile_options(-fsanitize=${BACKSEAT_SANITIZE} -g1 -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${BACKSEAT_SANITIZE})
endif()

# It links several times sooner than the default.
find_program(MOLD mold)
if(MOLD AND LINUX AND NOT BACKSEAT_OPTIMIZE)
  add_link_options(-fuse-ld=mold)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # These settings let ccache work with precompiled headers, and across checkouts.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 CCACHE_INODECACHE=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

# The back ends that each service is built with, by their folders. It chooses one as it starts.
if(APPLE)
  set(BACKSEAT_BACKENDS macos)
else()
  set(BACKSEAT_BACKENDS wayland x11)
endif()
list(TRANSFORM BACKSEAT_BACKENDS PREPEND capture_ OUTPUT_VARIABLE CAPTURE_BACKENDS)
list(TRANSFORM BACKSEAT_BACKENDS PREPEND input_ OUTPUT_VARIABLE INPUT_BACKENDS)
