/* What search mode adds to a file besides its probes: the tables of runtime/search/unit.h, and the functions
 * that compute distances. */
#ifndef FINECOV_COMPILE_REWRITE_SEARCH_UNIT_H
#define FINECOV_COMPILE_REWRITE_SEARCH_UNIT_H

#include "label/label.h"

struct search_unit;

struct search_unit *search_unit_new(struct arena *arena, const struct dialect *dialect, site_list sites);

/* A decision has a gate for each condition, and, if those are several, a last one for the labels that need
 * more than one. Any other site that computes distances has one gate. */
size_t search_unit_first_gate(const struct search_unit *unit, size_t site_index);
size_t search_unit_gate_of(const struct site *site, const struct label *label);

/* Whether the value of the site picks the bit of its gate. */
bool search_unit_is_switch(const struct site *site);

/* The name of a function with this text, which runs from the parameters to the end of the body. Sites that
 * are alike share one. */
const char *search_unit_function(struct search_unit *unit, const char *text);

/* What goes before the program's text, once all probes are written. */
const char *search_unit_prelude(const struct search_unit *unit);

#endif
