/* What search mode changes in a call: its runtime takes the place of the fuzzer's. */
#ifndef FINECOV_COMPILE_WRAPPER_SEARCH_LINK_H
#define FINECOV_COMPILE_WRAPPER_SEARCH_LINK_H

#include "compile/compiler/compiler.h"

/* A shared library gets nothing, and finds the runtime in the program that loads it. */
struct search_link {
    bool has_core, has_malloc, has_harness;
    bool is_static;
};

/* Takes -fsanitize=fuzzer and $LIB_FUZZING_ENGINE out of the compiler's arguments. */
bool search_link_plan(struct arena *arena, struct compiler *compiler, struct search_link *link,
                      struct error *error);

/* Writes the objects into the folder, and adds them to the arguments. */
bool search_link_add(struct arena *arena, const struct search_link *link, const char *folder,
                     struct compiler *compiler, struct error *error);

#endif
