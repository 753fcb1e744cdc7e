/* Small real experiments that show whether labels work with a compiler and its flags. */
#ifndef FINECOV_CLI_DOCTOR_TRIAL_H
#define FINECOV_CLI_DOCTOR_TRIAL_H

#include "base/list.h"

enum verdict_kind { VERDICT_WORKS, VERDICT_SKIPPED, VERDICT_FAILS };

struct verdict {
    enum verdict_kind kind;
    const char *explanation;
};

struct bench;

struct trial {
    const char *name;
    const char *usual_compiler; /* used unless FINECOV_CC is set */
    bool is_of_fuzzer;
    struct verdict (*run)(struct bench *bench);
};

/* Ends with a row that has no name. */
extern const struct trial trials[];

/* Works in the folder. */
struct verdict trial_run(struct arena *arena, const struct trial *trial, const char *folder,
                         string_list flags);

#endif
