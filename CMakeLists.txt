cmake_minimum_required(VERSION 3.16)
project(finecov VERSION 0.1.0 DESCRIPTION "fuzz C code with objectives finer than branches" LANGUAGES C)

option(FINECOV_WERROR "Make errors of compiler warnings" OFF)
option(FINECOV_TESTS "Build the tests, which need cmocka" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
add_compile_options(-std=gnu17 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
                    "$<$<BOOL:${FINECOV_WERROR}>:-Werror>")
add_compile_definitions(_GNU_SOURCE FINECOV_VERSION="${PROJECT_VERSION}")
include_directories(src runtime)

include(cmake/libraries.cmake)
include(cmake/search_runtime.cmake)
file(GLOB embedded CONFIGURE_DEPENDS runtime/measure/*.c runtime/fuzz/*.c runtime/search/unit.h runtime/search/prelude.c web/*)
list(APPEND embedded ${search_objects})
add_custom_command(
    OUTPUT embedded.c
    COMMAND "${CMAKE_COMMAND}" "-DINPUTS=${embedded}" -DOUTPUT=embedded.c
            -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    DEPENDS ${embedded} cmake/embed.cmake
    VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(core STATIC ${sources} embedded.c)

add_executable(finecov src/cli/main.c)
target_link_libraries(finecov core ${libraries})

# It starts for each call of the compiler, so the link fails if it ever comes to need a large library.
add_executable(finecov-cc src/compile/wrapper/main.c)
target_link_libraries(finecov-cc core "${JANSSON_LIBRARY}")
add_dependencies(finecov-cc finecov)

set_target_properties(finecov finecov-cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)

include(cmake/install.cmake)
if(FINECOV_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
