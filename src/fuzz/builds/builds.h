/* The builds of a campaign. One that an earlier run has left is used again if it would come out the same. */
#ifndef FINECOV_FUZZ_BUILDS_BUILDS_H
#define FINECOV_FUZZ_BUILDS_BUILDS_H

#include "fuzz/bugs/triage.h"
#include "fuzz/builds/variant.h"

/* What one instance of a fuzzer runs. */
struct pair {
    struct variant fuzzed, companion;
    size_t label_count; /* for a frontier, those of the measured program that it keeps */
};

/* The caller sets up the context. A variant without a name is not wanted. */
struct builds {
    struct build_context context;
    struct variant measured, searched, sanitized, uninitialised;
    struct pair plain, labelled;
    size_t labelled_count; /* of those that were tried */
    struct subject subjects[BUILD_MEASURING];
    int64_t spent_ms; /* waiting for them */
    bool has_stopped;
};

/* Each makes a first build, and checks that the fuzzer can work with such a program. One makes the measuring
 * build. The other makes the plain one, and a companion that the fuzzer cannot do without. */
bool builds_start(struct builds *builds, struct error *error);
bool builds_start_with_plain(struct builds *builds, struct error *error);

/* Makes only the plain one, and checks nothing of it. */
bool builds_make_first_plain(struct builds *builds, struct error *error);

/* These wait for their builds. */
bool builds_make_sanitized(struct builds *builds, struct error *error);
bool builds_make_plain(struct builds *builds, struct error *error);

/* With all labels, or with the frontier of the coverage file, which has `feasible` labels. A failure leaves
 * the last labelled build as it is. A success removes it. */
bool builds_make_labelled(struct builds *builds, size_t feasible, struct error *error);

/* Those that a fuzzer or the search will run, except the frontier's. */
bool builds_make_ahead(struct builds *builds, size_t feasible, bool has_plain_jobs, struct error *error);

/* These start builds that have not been tried, and do not wait. If one fails, there is only a warning, unless
 * the user has asked for it by name. The second starts all that check and measure the fuzzer's finds. */
bool builds_begin(struct builds *builds, struct variant *variant, struct error *error);
bool builds_begin_beside(struct builds *builds, struct error *error);

/* Call it often while those are being made. */
bool builds_attend(struct builds *builds, struct error *error);
bool builds_are_pending(const struct builds *builds);

/* Those that are not ready count as missing from now on. The next run goes on with what they have compiled.
 */
void builds_stop(struct builds *builds);

/* The search build, or else the measuring build. NULL if neither is ready. */
const struct variant *builds_measuring(const struct builds *builds);

/* A triage's `find_build`, with the builds as its context. */
const struct subject *builds_find_for_triage(void *context, enum build_kind build);

#endif
