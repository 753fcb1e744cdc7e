/* What a campaign needs to know of a fuzzer. Each fuzzer is one file that fills in this interface. */
#ifndef FINECOV_FUZZ_FUZZERS_FUZZER_H
#define FINECOV_FUZZ_FUZZERS_FUZZER_H

#include "base/process.h"
#include "fuzz/bugs/attempt.h"
#include "fuzz/build_kind.h"

/* What a build adds to the fuzzer's compiler. */
struct toolchain {
    const char *compiler; /* another one, or NULL */
    string_list flags, environment;
    const char *engine; /* the flag that links a main for a harness; NULL for runtime/fuzz/driver.c */
};

/* What the instances of one round share. All paths are absolute. */
struct fuzzing {
    const char *folder; /* theirs */
    const char *seeds;
    const char *dictionary; /* or NULL */
    string_list options;    /* the user's */
    size_t instance_count;
    const char *extension; /* of an input's file, with its dot; or "" */
    int64_t timeout_ms, startup_ms;
    bool is_timeout_chosen, is_harness;
};

struct instance {
    const char *name; /* also that of its own folder in the round's. It is new after a failure */
    const char *log;
    bool is_first, has_failed;
    string_list command;   /* @@ stands for the input's file. A harness has no arguments */
    const char *companion; /* its program, or NULL */
    string_list plugins;   /* libraries of its build that the program may open */
    uint32_t random_seed;  /* 0 lets the fuzzer choose. It is new at each start */
};

struct progress {
    uint64_t executions, per_second, edges;
};

enum finding { FINDING_INPUT, FINDING_CRASH, FINDING_HANG, FINDING_COUNT };

struct fuzzer {
    const char *name, *title;
    const char *compiler;    /* unless FINECOV_CC names another */
    const char *programs[4]; /* that must be on PATH too; ends with NULL */
    const char *where_to_get;
    const char *companion;     /* what that build is called, or NULL if there is none */
    const char *glue;          /* C that its builds must be linked with, or NULL */
    const char *seed_option;   /* that sets its random seed, or NULL */
    const char *length_option; /* that takes the most bytes of an input as its next word, or NULL */
    const char *mark;          /* words that each of its builds has */
    const char
        *shared_folder; /* below the round's, where its instances take in inputs; NULL if they have inboxes */
    int longest_pause_ms;   /* that it does not take for a hang of the program */
    size_t most_seed_bytes; /* that it reads */
    bool needs_companion;   /* else --no-cmplog leaves it out */
    bool needs_harness;
    bool splits_at_spaces; /* so that none may be in the program's path or arguments */

    /* May put files into the folder. */
    bool (*choose_toolchain)(struct arena *arena, enum build_kind kind, const char *folder,
                             struct toolchain *toolchain, struct error *error);

    /* Fills in the arguments and the environment of a process that fuzzes until SIGTERM. */
    bool (*describe)(struct arena *arena, const struct fuzzing *fuzzing, const struct instance *instance,
                     struct process *process, struct error *error);

    struct progress (*read_progress)(struct arena *arena, const struct fuzzing *fuzzing,
                                     const struct instance *instance);

    /* Adds the files that the instances of a round have found themselves. */
    void (*list_findings)(struct arena *arena, const char *folder, enum finding finding, string_list *paths);

    /* From the end of its log: why it stopped, and on a second line what to do. NULL if that is not known. */
    const char *(*explain_failure)(struct arena *arena, const char *log);

    /* The rest may be NULL. */

    /* Refuses options of the user's that a campaign cannot follow. They may choose an extension. */
    bool (*read_options)(struct arena *arena, string_list options, bool takes_file, const char **extension,
                         struct error *error);

    /* The arguments of a process that works beside the first instance. None until that is ready for it. */
    string_list (*describe_helper)(struct arena *arena, const struct fuzzing *fuzzing,
                                   const struct instance *instance);

    /* Where an instance takes in what others have found, if instances do not see to that themselves. */
    const char *(*inbox)(struct arena *arena, const struct fuzzing *fuzzing, const struct instance *instance);

    /* Makes its build, run on one input, fail wherever the fuzzer would report a finding. */
    void (*describe_replay)(struct arena *arena, const struct fuzzing *fuzzing, struct subject *subject);

    /* Whether it stopped only because it had found a crash or a hang, and can go on as it is. */
    bool (*has_stopped_at_finding)(struct arena *arena, const struct fuzzing *fuzzing,
                                   const struct instance *instance);
};

/* Ends with NULL. The first is the default. */
extern const struct fuzzer *const fuzzers[];

extern const struct fuzzer fuzzer_afl, fuzzer_libfuzzer, fuzzer_honggfuzz, fuzzer_symcc;

bool fuzzer_find(const char *name, const struct fuzzer **fuzzer, struct error *error);

/* Whether its programs are installed, and its compiler unless the user has named one. */
bool fuzzer_check(struct arena *arena, const struct fuzzer *fuzzer, bool has_other_compiler,
                  struct error *error);

/* For adapters: the number after the last `word` in the text, or 0. Spaces and colons may come between. */
uint64_t fuzzer_number_after(const char *text, const char *word);

/* For adapters: adds what is in the folder `name` of each instance of a round. */
void fuzzer_list_in_instances(struct arena *arena, const char *folder, const char *name, string_list *paths);

/* For adapters whose timeouts are whole seconds. */
const char *fuzzer_timeout_seconds(struct arena *arena, const struct fuzzing *fuzzing);

#endif
