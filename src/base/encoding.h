/* Text files as editors really save them. */
#ifndef FINECOV_BASE_ENCODING_H
#define FINECOV_BASE_ENCODING_H

#include "base/text.h"

/* The bytes as a string: without a byte order mark, and converted if they are UTF-16. NULL if they are not
 * text. */
const char *encoding_decode(struct arena *arena, const char *bytes, size_t length);

/* Moves past one line with any kind of end, and returns it trimmed. No-break spaces, which text pasted from a
 * page may have, become plain ones. */
const char *encoding_take_line(struct arena *arena, const char **at);

#endif
