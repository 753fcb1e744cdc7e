/* One build of a campaign's target, in a folder of its own. */
#ifndef FINECOV_CAMPAIGN_VARIANT_H
#define FINECOV_CAMPAIGN_VARIANT_H

#include "campaign/campaign.h"
#include "campaign/folder.h"
#include "crashes/attempt.h"

/* What all the builds of a campaign have in common. */
struct workshop {
    struct arena *arena;
    const struct campaign *campaign;
    const struct campaign_folder *folder;
    const char *snapshot;        /* of a project, from which each build is copied; NULL until one needs it */
    uint64_t tree_digest;        /* of that project */
    const char *run_folder;      /* for any other program */
    bool knows_kind, is_harness; /* from the first build */
    int64_t startup_ms;          /* likewise */
};

bool workshop_take_snapshot(struct workshop *workshop, struct error *error);

struct variant {
    const char *name;
    enum role role;
    enum labels labels; /* a frontier comes from the campaign's coverage file as it is then */
    string_list sanitizers;
    const char *given; /* the path of the user's own build, or NULL */

    const char *folder, *log;
    const char *label_log;  /* FINECOV_LOG */
    struct program program; /* how to run it on one input, once it is built */
    bool is_tried, is_built, has_failed;
    bool runs_only_in_fuzzer;
    pid_t keeper;                   /* while it is being built */
    int64_t start_ms, build_ms;     /* 0 unless it is built in this run */
    int64_t shelved_ms;             /* what it took to build, if that was done ahead of a trial */
    uint64_t tools, recipe, digest; /* as stamp.h has them; 0 for a build that is not kept for a later run */
};

/* Sets its paths, below this folder of builds. */
void variant_place(struct arena *arena, struct variant *variant, const char *builds);

/* The path of its program, once it has been placed. */
const char *variant_program(const struct workshop *workshop, const struct variant *variant);

/* Those that it has left in the target's `program_folder`. */
string_list variant_harnesses(const struct workshop *workshop, const struct variant *variant);

/* Sets its paths too, and says whether an earlier run has left this very build. */
bool variant_find_earlier(const struct workshop *workshop, struct variant *variant, bool *is_there,
                          struct error *error);

/* Sets up the folder, and describes the process that builds in it. */
bool variant_prepare(const struct workshop *workshop, struct variant *variant, struct process *build,
                     struct error *error);

/* How long that process may take. */
int64_t variant_time_limit_ms(const struct campaign *campaign);

/* Takes that process's exit code or PROCESS_TIMED_OUT, and checks what it has made. */
bool variant_finish(const struct workshop *workshop, struct variant *variant, int exit_code,
                    struct error *error);

/* As a fuzzer runs it. */
string_list variant_command(const struct workshop *workshop, const struct variant *variant);

/* The shared libraries that it has made, if any of its code opens libraries. */
string_list variant_plugins(const struct workshop *workshop, const struct variant *variant);

/* As triage runs it. */
struct subject variant_as_subject(const struct workshop *workshop, const struct variant *variant);

/* Fails if its log has a compiler's error, whatever its exit code was. */
bool variant_check_for_errors(struct arena *arena, const struct variant *variant, struct error *error);

/* Errors that more than one step can come to. */
bool variant_refuse_other_compiler(struct error *error);
bool variant_refuse_main(const struct fuzzer *fuzzer, struct error *error);

#endif
