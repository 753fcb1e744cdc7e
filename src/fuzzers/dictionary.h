/* Dictionaries of tokens. Each fuzzer refuses or skips some of what the others take, so they all get one that
 * is written anew in the syntax that they share. */
#ifndef FINECOV_FUZZERS_DICTIONARY_H
#define FINECOV_FUZZERS_DICTIONARY_H

#include "base/error.h"

/* Adds the tokens of a file of lines such as name="\x89PNG", or of a folder with a file for each token. */
bool dictionary_add(struct text *dictionary, const char *path, struct error *error);

#endif
