/* The runs of the real compiler that stand in for one call. */
#ifndef FINECOV_COMPILE_WRAPPER_STAGES_H
#define FINECOV_COMPILE_WRAPPER_STAGES_H

#include "compile/compiler/call.h"
#include "compile/compiler/compiler.h"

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

struct labelled_run {
    const char **files; /* for each argument: the file that takes the place of that source, or NULL */
    const char *header; /* to include in the other sources, or NULL */
    bool is_hurried;    /* the time to compile counts for more than the program's speed */
    bool has_record, is_for_search;
};

/* The call without warnings, and with labels. */
bool stages_labelled(struct stages *stages, const struct labelled_run *run, struct outcome *outcome,
                     struct error *error);

bool outcome_is_silent_success(const struct outcome *outcome);

/* Passes on what the run printed. */
void outcome_print(const struct outcome *outcome);

#endif
