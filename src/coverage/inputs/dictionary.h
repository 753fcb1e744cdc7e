/* Dictionaries of tokens. Each fuzzer refuses or skips some of what the others take, so they all get one that
 * is written anew in the syntax that they share. */
#ifndef FINECOV_COVERAGE_INPUTS_DICTIONARY_H
#define FINECOV_COVERAGE_INPUTS_DICTIONARY_H

#include "base/error.h"
#include "base/list.h"

typedef LIST(struct text) token_list;

/* Each path is a file of lines such as name="\x89PNG", or a folder with a file for each token. */
bool dictionary_read(struct arena *arena, string_list paths, token_list *tokens, struct error *error);

/* A line for each token. */
const char *dictionary_format(struct arena *arena, token_list tokens);

#endif
