/* One build of a campaign's target, in a folder of its own. */
#ifndef FINECOV_FUZZ_BUILDS_VARIANT_H
#define FINECOV_FUZZ_BUILDS_VARIANT_H

#include "fuzz/bugs/attempt.h"
#include "fuzz/builds/target.h"
#include "fuzz/output/folder.h"

/* For a fuzzer that gets labels. These showed the most bugs in the trials of docs/results.md. */
#define CAMPAIGN_CRITERIA "boundary,fault,steps"

struct build_context;
struct variant;

/* Builds that are made once for several campaigns, and outlast them. They have just the sanitizers that are
 * named. */
struct prebuilt {
    bool (*take)(const struct build_context *context, struct variant *variant, struct error *error);
    const char *folder;
    uint64_t recipe; /* a hash of the variables that they depend on */
};

struct build_settings {
    const struct target *target;
    const struct fuzzer *fuzzer;
    const char *criteria;   /* NULL for FINECOV_CRITERIA or the default */
    const char *sanitizers; /* those that the user has named, or NULL */
    enum labels labels;     /* that the fuzzer gets */
    bool searches, wants_companion;
    size_t jobs;
    int64_t time_ms; /* of the campaign */
    struct fuzzing
        limits; /* just the options and the timeout, which tell the fuzzer's build what is a finding */
    const struct prebuilt *prebuilt; /* for all but a frontier, or NULL */
};

/* What all the builds of a campaign have in common. */
struct build_context {
    struct arena *arena;
    struct build_settings settings;
    const struct campaign_folder *folder;
    const char *snapshot;        /* of a project, from which each build is copied; NULL until one needs it */
    uint64_t tree_digest;        /* of that project */
    const char *run_folder;      /* for any other program */
    bool knows_kind, is_harness; /* from the first build */
    int64_t startup_ms;          /* likewise */
};

bool build_context_take_snapshot(struct build_context *context, struct error *error);

struct variant {
    const char *name;
    enum build_kind kind;
    enum labels labels; /* a frontier comes from the campaign's coverage file as it is then */
    string_list sanitizers;
    const char *given; /* the path of the user's own build, or NULL */

    const char *folder, *log;
    const char *label_log;  /* FINECOV_LOG */
    struct program program; /* how to run it on one input, once it is built */
    bool is_tried, is_built, has_failed;
    bool runs_only_in_fuzzer;
    pid_t supervisor;               /* while it is being built */
    int64_t start_ms, build_ms;     /* 0 unless it is built in this run */
    int64_t prebuilt_ms;            /* what it took to build, if it is prebuilt */
    uint64_t tools, recipe, digest; /* as stamp.h has them; 0 for a build that is not kept for a later run */
};

/* Sets its paths, below this folder of builds. */
void variant_place(struct arena *arena, struct variant *variant, const char *builds);

/* The path of its program, once it has been placed. */
const char *variant_program(const struct build_context *context, const struct variant *variant);

/* Those that it has left in the target's `program_folder`. */
string_list variant_harnesses(const struct build_context *context, const struct variant *variant);

/* Sets its paths too, and says whether an earlier run has left this very build. */
bool variant_find_earlier(const struct build_context *context, struct variant *variant, bool *is_there,
                          struct error *error);

/* Sets up the folder, and describes the process that builds in it. */
bool variant_prepare(const struct build_context *context, struct variant *variant, struct process *build,
                     struct error *error);

/* How long that process may take. */
int64_t variant_time_limit_ms(const struct build_settings *settings);

/* Takes that process's exit code or PROCESS_TIMED_OUT, and checks what it has made. */
bool variant_finish(const struct build_context *context, struct variant *variant, int exit_code,
                    struct error *error);

/* As a fuzzer runs it. */
string_list variant_command(const struct build_context *context, const struct variant *variant);

/* The shared libraries that it has made, if any of its code opens libraries. */
string_list variant_plugins(const struct build_context *context, const struct variant *variant);

/* As triage runs it. */
struct subject variant_as_subject(const struct build_context *context, const struct variant *variant);

/* Fails if its log has a compiler's error, whatever its exit code was. */
bool variant_check_for_errors(struct arena *arena, const struct variant *variant, struct error *error);

/* Errors that more than one step can come to. */
bool variant_refuse_other_compiler(struct error *error);
bool variant_refuse_main(const struct fuzzer *fuzzer, struct error *error);

#endif
