/* The files of runtime/ and web/, built into the program so that an installation needs no data files. */
#ifndef FINECOV_BASE_EMBEDDED_H
#define FINECOV_BASE_EMBEDDED_H

#include <stddef.h>

extern const char embedded_measure[], embedded_server[], embedded_x86_64[], embedded_i386[],
    embedded_aarch64[], embedded_driver[], embedded_afl_glue[], embedded_unit[], embedded_prelude[];
extern const char embedded_style[], embedded_script[];

/* The objects that cmake/search_runtime.cmake makes. */
extern const char embedded_search_core[], embedded_search_malloc[], embedded_search_harness[];
extern const size_t embedded_search_core_size, embedded_search_malloc_size, embedded_search_harness_size;

#endif
