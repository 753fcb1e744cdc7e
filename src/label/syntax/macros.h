/* Which macros lead to which. */
#ifndef FINECOV_LABEL_SYNTAX_MACROS_H
#define FINECOV_LABEL_SYNTAX_MACROS_H

#include "label/syntax/source.h"

typedef bool macro_test(const struct macro *macro, const void *context);

/* The macros that pass the test, and those whose definitions use them, however indirectly. */
struct map macros_reaching(struct arena *arena, const struct source *source, macro_test *test,
                           const void *context);

/* If the word is one of those: the name of the macro that passed the test. Else NULL. */
const char *macros_reached_by(const struct map *reaching, const char *text, const struct token *word);

#endif
