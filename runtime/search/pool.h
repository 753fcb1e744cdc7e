/* The inputs and tokens that the engine has in memory. Both are bounded: once there is no room, new ones take
 * the place of old ones, which the corpus on disk still has. */
#ifndef FINECOV_RUNTIME_POOL_H
#define FINECOV_RUNTIME_POOL_H

#include "shared.h"

/* A copy of the run's input with one reference, or NULL if no room can be made. */
struct input *pool_copy(const struct run *run);

/* These two take NULL. */
void pool_release(struct input *input);

/* A base is an input to start mutations from, and to take pieces of. */
void pool_add_base(struct input *input);

/* There must be one. Recent ones come more often. */
struct input *pool_pick_base(void);

/* A token of the user's. These come before all others, and stay. */
void pool_add_token(const uint8_t *bytes, size_t size);

/* Makes a token of the side that is not the input's, or else of both. */
void pool_add_compared(const struct compared *compared);

#endif
