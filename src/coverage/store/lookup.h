/* Looks up labels in a coverage file without reading all of it, as each file of a frontier build has to. */
#ifndef FINECOV_COVERAGE_STORE_LOOKUP_H
#define FINECOV_COVERAGE_STORE_LOOKUP_H

#include "base/error.h"
#include "base/list.h"

#include <stdint.h>

struct lookup;

struct label_counts {
    int64_t covering_inputs, site_runs, site;
};

struct site_load {
    int64_t runs, site;
    int64_t fewest_covering; /* of its labels that need a branch; INT64_MAX if none does */
};

typedef LIST(struct site_load) site_load_list;

/* NULL on an error. */
struct lookup *lookup_open(struct arena *arena, const char *path, struct error *error);

size_t lookup_input_count(struct lookup *lookup);

/* Those that the program was built with. */
string_list lookup_criteria(struct lookup *lookup);

/* One for each site that ran. */
site_load_list lookup_loads(struct lookup *lookup);

/* False if the file does not know the label. */
bool lookup_label(struct lookup *lookup, uint64_t id, struct label_counts *counts);

/* Fails if the file turned out to be damaged. */
bool lookup_close(struct lookup *lookup, struct error *error);

#endif
