/* Tells which bugs an input triggers, by a pattern in what a command prints. */
#ifndef FINECOV_EXPERIMENT_TRIALS_ORACLE_H
#define FINECOV_EXPERIMENT_TRIALS_ORACLE_H

#include "base/map.h"
#include "coverage/replay/program.h"
#include "experiment/plan/plan.h"

#include <regex.h>

struct oracle {
    bool has_pattern; /* else sanitizers count the bugs */
    regex_t pattern;
    const char *command; /* NULL for the program itself */
    bool has_list;
    struct map listed;
};

/* It has to be closed, after a failure too. */
bool oracle_open(struct arena *arena, const struct plan *plan, const struct section *target,
                 struct oracle *oracle, struct error *error);
void oracle_close(struct oracle *oracle);

/* Adds the id in each match. */
void oracle_match(struct arena *arena, const struct oracle *oracle, const char *output, string_list *ids);

/* Runs on a copy of the input in `scratch`. What is printed before a crash or a timeout counts. Fails if the
 * command fails without an id where the program alone does well. */
bool oracle_ask(struct arena *arena, const struct oracle *oracle, const struct program *program,
                const char *input, const char *scratch, int64_t timeout_ms, string_list *ids,
                struct error *error);

#endif
