/* Which labels need code of their own. */
#ifndef FINECOV_COMPILE_REWRITE_BRANCHES_H
#define FINECOV_COMPILE_REWRITE_BRANCHES_H

#include "compile/rewrite/rewrite.h"

/* In guide mode a label needs none if the fuzzer would see its first covering input anyway. */
bool branch_is_needed(const struct site *site, const struct label *label, struct rewrite_options options);

#endif
