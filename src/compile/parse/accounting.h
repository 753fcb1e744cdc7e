/* libclang leaves out what it cannot understand, sometimes without an error, and newer compilers have syntax
 * that it takes for something else. Either shows as tokens that the tree does not account for. */
#ifndef FINECOV_COMPILE_PARSE_ACCOUNTING_H
#define FINECOV_COMPILE_PARSE_ACCOUNTING_H

#include "label/syntax/tree.h"

/* Whether each statement, declarator and call at or below the node has only the tokens of its kind. */
bool accounting_is_complete(const struct source *source, const struct node *node);

struct definition_site {
    uint32_t name; /* a token */
    struct span span, body;
};

typedef LIST(struct definition_site) definition_site_list;

/* The definitions of functions at file scope, as far as tokens alone tell. */
definition_site_list accounting_find_definitions(struct arena *arena, const struct source *source);

#endif
