/* The functions and lines of addresses. A sanitizer would look them up anew in each run, which takes many
 * times as long as the run. */
#ifndef FINECOV_FUZZ_BUGS_SYMBOLS_H
#define FINECOV_FUZZ_BUGS_SYMBOLS_H

#include "base/list.h"
#include "base/map.h"

#include <stdint.h>

struct frame {
    const char *module; /* the path of the program or library */
    uint64_t offset;
    const char *function, *file; /* NULL if unknown */
    long line;
};

typedef LIST(struct frame) frame_list;

/* The caller sets `scratch`, a folder, and the arena of the map. */
struct symbols {
    const char *scratch;
    struct map known;
};

/* Looks up those that are new, with llvm-symbolizer or addr2line. */
void symbols_learn(struct symbols *symbols, frame_list addresses);

/* Takes in what those programs print: for each address a line, and then two for each function. */
void symbols_read(struct symbols *symbols, const char *module, const char *answers);

/* Adds a frame for each function that is inlined there, the innermost first; or the address alone. */
void symbols_add_frames(struct arena *arena, const struct symbols *symbols, struct frame address,
                        frame_list *frames);

/* Whether it is the C library, a sanitizer's, or the like. Those get no names. */
bool symbols_is_system_module(const char *module);

#endif
