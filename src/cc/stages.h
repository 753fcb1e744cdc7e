/* The runs of the real compiler that stand in for one call. */
#ifndef FINECOV_CC_STAGES_H
#define FINECOV_CC_STAGES_H

#include "cc/call.h"
#include "cc/compiler.h"

struct stages {
    struct arena *arena;
    const struct compiler *compiler;
    struct call call;
    const char *folder;                       /* for our files; the owner removes it */
    const char *input;                        /* a copy of standard input, if a source comes from there */
    const char *ignorelist;                   /* a further list for the labelled files, or NULL */
    bool is_clang, is_afl, is_afl_on_llvm_14; /* known once a source is preprocessed */
    unsigned file_count;
};

/* A run whose output was kept in files. */
struct outcome {
    int status; /* as waitpid gives it */
    const char *output, *errors;
};

bool stages_start(struct arena *arena, const struct compiler *compiler, const char *folder,
                  struct stages *stages, struct error *error);

/* A new path in the folder that ends in this name. */
const char *stages_path(struct stages *stages, const char *name);

/* Each of these fails only if the compiler cannot be run at all. */

bool stages_preprocess(struct stages *stages, const struct argument *source, const char *output,
                       struct outcome *outcome, struct error *error);

/* Checks the original sources with -fsyntax-only, and writes the dependency files. With `only`, checks that
 * source and writes nothing. */
bool stages_check(struct stages *stages, const struct argument *only, struct outcome *outcome,
                  struct error *error);

/* The call exactly as it was given. Unless `is_quiet`, its messages go straight to our standard error. */
bool stages_original(struct stages *stages, bool is_quiet, struct outcome *outcome, struct error *error);

/* Whether the compiler is AFL++'s, and gives each edge a guard that its runtime numbers. */
bool stages_has_afl_guards(struct stages *stages, const struct argument *source);

/* The call without warnings, and with the files in `labelled`, one or NULL for each argument, for their
 * sources. If it `is_hurried`, the time to compile counts for more than the program's speed. */
bool stages_labelled(struct stages *stages, const char *const *labelled, bool is_hurried, bool is_for_search,
                     struct outcome *outcome, struct error *error);

bool outcome_is_silent_success(const struct outcome *outcome);

/* Passes on what the run printed. */
void outcome_print(const struct outcome *outcome);

#endif
