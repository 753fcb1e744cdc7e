/* Runs a harness on one input after another within one process. harness.c calls this, and is linked on its
 * own. */
#ifndef FINECOV_RUNTIME_RUN_HARNESS_H
#define FINECOV_RUNTIME_RUN_HARNESS_H

#include <stddef.h>
#include <stdint.h>

typedef int harness_function(const uint8_t *data, size_t size);

#pragma GCC visibility push(default)

/* harness.c defines it. */
extern const char __finecov_has_harness __attribute__((weak));

/* Initialises the harness. Returns only if the program was not started by finecov search. */
void __finecov_search(void (*initialise)(void), harness_function *harness);

/* Between two inputs that are run by hand. */
void __finecov_end_run(void);

#pragma GCC visibility pop

#endif
