/* Bugs as SARIF 2.1.0, which code scanning services take. */
#ifndef FINECOV_FUZZ_BUGS_SARIF_H
#define FINECOV_FUZZ_BUGS_SARIF_H

#include "base/json.h"
#include "coverage/advice/gaps.h"
#include "fuzz/bugs/bug.h"

/* Bugs that are fixed are left out. */
json_t *sarif_of(struct arena *arena, const struct bugs *bugs, const struct gaps *gaps);

#endif
