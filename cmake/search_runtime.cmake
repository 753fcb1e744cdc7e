# The objects that finecov-cc links into a search build, from runtime/search. It sets search_objects to their paths.
# They go into other people's programs, so they show only the names that start with __finecov_, and those of the C
# library that they replace. The engine changes stacks, which the hardening of some distributions would stop.
file(GLOB search_core_sources CONFIGURE_DEPENDS runtime/search/*.c)
list(FILTER search_core_sources EXCLUDE REGEX "/(prelude|malloc|harness)\\.c$")
set(search_malloc_sources runtime/search/malloc.c)
set(search_harness_sources runtime/search/harness.c)

foreach(part IN ITEMS search_core search_malloc search_harness)
    add_library(${part} OBJECT ${${part}_sources})
    target_compile_options(${part} PRIVATE -O2 -g0 -fPIE -fvisibility=hidden -fno-lto -fno-sanitize=all
                           -fno-stack-protector -fcf-protection=none -U_FORTIFY_SOURCE)
    add_custom_command(
        OUTPUT ${part}.o
        COMMAND "${CMAKE_LINKER}" -r "$<TARGET_OBJECTS:${part}>" -o ${part}.o
        COMMAND "${CMAKE_OBJCOPY}" --localize-hidden ${part}.o
        DEPENDS ${part} "$<TARGET_OBJECTS:${part}>"
        COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND search_objects "${PROJECT_BINARY_DIR}/${part}.o")
endforeach()
target_compile_options(search_malloc PRIVATE -fno-builtin)
