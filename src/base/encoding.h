/* Text files as editors really save them. */
#ifndef FINECOV_BASE_ENCODING_H
#define FINECOV_BASE_ENCODING_H

#include "base/error.h"

/* The bytes as a string: without a byte order mark, and converted if they are UTF-16. NULL if they are not
 * text. */
const char *encoding_decode(struct arena *arena, const char *bytes, size_t length);

/* The same for a file. It fails only if that cannot be read. */
bool encoding_read_file(struct arena *arena, const char *path, const char **text, struct error *error);

/* How many of the bytes, from the first on, are valid UTF-8. */
size_t encoding_utf8_length(const char *bytes, size_t length);

/* Moves past one line with any kind of end, and returns it trimmed. No-break spaces, which text pasted from a
 * page may have, become plain ones. */
const char *encoding_take_line(struct arena *arena, const char **at);

#endif
