/* What a campaign needs to know of a fuzzer. Each fuzzer is one file that fills in this interface. */
#ifndef FINECOV_FUZZERS_FUZZER_H
#define FINECOV_FUZZERS_FUZZER_H

#include "base/process.h"

struct fuzzing {
    string_list
        command; /* the target; @@ stands for the input's file, except for a harness, which takes none */
    const char *seeds;  /* a folder */
    const char *folder; /* the fuzzer's own */
    int64_t time_s, timeout_ms;
};

struct progress {
    uint64_t executions, inputs, crashes;
};

enum finding { FINDING_INPUT, FINDING_CRASH, FINDING_HANG, FINDING_COUNT };

struct fuzzer {
    const char *name;
    const char *program, *compiler; /* both must be on PATH */
    const char *where_to_get;
    const char *harness_flag; /* links a main for LLVMFuzzerTestOneInput that also runs one file, given as its
                                 argument */

    /* The process that fuzzes for the given time, and stops early on SIGINT. */
    struct process (*describe)(struct arena *arena, const struct fuzzing *fuzzing);
    struct progress (*read_progress)(struct arena *arena, const char *folder);

    /* A folder that corpus_add can read, or that does not exist. */
    const char *(*findings)(struct arena *arena, const char *folder, enum finding finding);

    /* The lines of its log that say why it stopped. */
    const char *(*explain_failure)(struct arena *arena, const char *log);
};

extern const struct fuzzer fuzzer_afl;

bool fuzzer_find(const char *name, const struct fuzzer **fuzzer, struct error *error);

/* Whether the fuzzer's program is installed. */
bool fuzzer_check(struct arena *arena, const struct fuzzer *fuzzer, struct error *error);

#endif
