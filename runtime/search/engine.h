/* The engine chooses inputs and learns from their runs. It has a stack of its own in the shared state, and
 * takes turns with the code that runs the program. So it goes on in the middle of any step, even in a new
 * process. */
#ifndef FINECOV_RUNTIME_ENGINE_H
#define FINECOV_RUNTIME_ENGINE_H

#include "shared.h"

/* For the code that runs the program. Call the first once after the program has started, and before any fork.
 * The second returns when shared->run holds the next input, and takes its outcome from there in the next
 * call. */
void engine_prepare(void);
void engine_next(void);

/* For the engine. Runs an input that lies in the shared state, and keeps it if it is a find. Set
 * shared->changed_at first. */
enum outcome engine_run(const uint8_t *bytes, size_t size);

/* The same for one that finecov search has sent, which gets the whole time limit unless many have hung. */
void engine_run_entry(const uint8_t *bytes, size_t size, bool is_known);

/* The input that the next ones are made from. It stays valid until the next call, and sets their time limit.
 */
void engine_set_base(struct input *base);

/* Reads the clock into shared->now_ns, which otherwise is the time when the last run ended. */
uint64_t engine_now_ns(void);

#endif
