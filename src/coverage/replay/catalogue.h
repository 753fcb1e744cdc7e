/* Turns the descriptions in records into rows of a coverage, each once. */
#ifndef FINECOV_COVERAGE_REPLAY_CATALOGUE_H
#define FINECOV_COVERAGE_REPLAY_CATALOGUE_H

#include "base/error.h"
#include "base/map.h"
#include "coverage/store/coverage.h"

/* Where a unit's counts go. */
struct layout {
    LIST(uint32_t) site_ends;      /* where each site's labels end */
    LIST(uint32_t) rows;           /* for each label, its index in the coverage */
    LIST(struct site_row *) sites; /* for each label */
    string_list operands;          /* for each label, if the record has how close they came */
    LIST(uint32_t) counters;       /* for each, its index in the coverage */
};

struct catalogue {
    struct arena *arena;
    struct coverage *coverage;
    struct map layouts, rows_by_id, known_units, known_sources, functions_by_id, known_unlabelled;
};

/* The coverage may have rows already. They must not move while the catalogue is in use. */
struct catalogue catalogue_start(struct arena *arena, struct coverage *coverage);

/* The layout of the unit of this name, which `input` has loaded. NULL if the description cannot be read. */
const struct layout *catalogue_add(struct catalogue *catalogue, const char *name, const char *description,
                                   size_t size, int64_t input, struct error *error);

bool catalogue_has_loaded(const struct catalogue *catalogue, const char *name);

#endif
