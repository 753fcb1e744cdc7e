/* Bounds on what the file's static functions return, whatever their arguments. */
#ifndef FINECOV_COMPILE_PRUNE_RESULTS_H
#define FINECOV_COMPILE_PRUNE_RESULTS_H

#include "base/map.h"
#include "compile/prune/bounds.h"

struct result {
    bool is_bounded, is_foreign;
    struct sort sort;
    struct bounds bounds;
};

/* A `struct result` for each name. A function's own bounds use those of the functions before it. */
struct map results_find(struct arena *arena, const struct source *source, function_list functions);

#endif
