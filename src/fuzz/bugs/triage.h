/* Replays inputs on builds without labels, and keeps a bug for each faulty line that they show.
 *
 * The functions that take an error fail on an interrupt, and can then be called again. */
#ifndef FINECOV_FUZZ_BUGS_TRIAGE_H
#define FINECOV_FUZZ_BUGS_TRIAGE_H

#include "fuzz/bugs/attempt.h"
#include "fuzz/bugs/bug.h"
#include "fuzz/build_kind.h"

/* The caller sets the fields above the blank line. */
struct triage {
    struct arena *arena;
    const char *settings; /* as the user would type them: those that decide whether an input shows a bug */
    int64_t timeout_ms;
    int64_t deadline_ms; /* by clock_ms, or 0. No run goes on after it */
    bool asks_for_ubsan; /* so that arithmetic faults are bugs like the others */
    bool tells_callers_apart;
    /* Gives a build when it is needed, or NULL if there is none. */
    const struct subject *(*find_build)(void *context, enum build_kind build);
    /* Is told of a bug that is new, surer or worse than it was, back, or fixed. May be NULL. */
    void (*announce)(const struct bug *bug);
    void *context;

    struct bugs bugs;
    struct symbols symbols;
    struct map by_identity;
    bool is_late; /* the deadline has cut a run short, and what was being done is left undone */
};

/* Reads the bugs that the campaign's folder has. */
void triage_open(struct triage *triage, const char *folder, const char *scratch);

/* Runs the inputs of those bugs. Marks the ones that are fixed, and follows the others to their new lines. */
bool triage_recheck(struct triage *triage, struct error *error);

enum suspicion {
    SUSPECT_NOTHING, /* it is tried under sanitizers alone */
    SUSPECT_CRASH,
    SUSPECT_HANG /* it is tried under sanitizers, and by a fuzzer that takes a hang for a bug */
};

struct triage_result {
    bug_list bugs; /* that it shows */
    bool has_crashed;
    bool is_spare; /* it only repeats bugs that have TRIAGE_PLENTY inputs already */
};

enum { TRIAGE_PLENTY = 100 };

bool triage_add(struct triage *triage, const char *path, enum suspicion suspicion,
                struct triage_result *result, struct error *error);

/* Whether the sanitized builds can run many inputs in one process. */
bool triage_takes_many(struct triage *triage);

/* Whether that ends well, and shows no fault but arithmetic ones that are known. */
bool triage_are_harmless(struct triage *triage, string_list paths, bool *are_harmless, struct error *error);

/* Runs them all in one process of a harness. If that crashes, the bug gets the few that it needs. */
bool triage_add_sequence(struct triage *triage, string_list paths, struct triage_result *result,
                         struct error *error);

/* Shortens the bug's input, until that is done or the time by clock_ms has come. */
bool triage_minimise(struct triage *triage, struct bug *bug, int64_t end_ms, struct error *error);

/* Sorts the bugs, and removes the copies of builds that none needs any more. */
void triage_finish(struct triage *triage);

#endif
