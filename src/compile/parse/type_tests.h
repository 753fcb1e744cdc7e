/* _Generic and __builtin_types_compatible_p under gcc, where libclang may answer otherwise. It is told that
 * _Float32 and its kin are float and its kin, and it gives the value of a bit-field the declared type. It
 * does not show the types in such a test, so this goes by tokens. */
#ifndef FINECOV_COMPILE_PARSE_TYPE_TESTS_H
#define FINECOV_COMPILE_PARSE_TYPE_TESTS_H

#include "label/syntax/source.h"

struct type_tests {
    const struct source *source; /* NULL if it has no such test */
    struct map float_names;      /* those types, and all that is declared with one */
    struct map bit_fields;
};

struct type_tests type_tests_start(struct arena *arena, const struct source *source);

/* Call this for each declaration at file scope, in order, and without the body of a function. */
void type_tests_note(struct type_tests *tests, const char *name, struct span declaration);

/* Whether the span has a test, and names something that libclang may be wrong about. */
bool type_tests_are_doubtful(const struct type_tests *tests, struct span span);

#endif
