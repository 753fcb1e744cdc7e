/* The builds that a campaign makes of one program. */
#ifndef FINECOV_FUZZ_BUILD_KIND_H
#define FINECOV_FUZZ_BUILD_KIND_H

#include <stdbool.h>

/* A crash is tried on those before BUILD_MEASURING, in this order. */
enum build_kind {
    BUILD_SANITIZED,
    BUILD_UNINITIALISED, /* MemorySanitizer needs a build of its own */
    BUILD_PLAIN,         /* the fuzzer's, without labels */
    BUILD_SEARCH,
    BUILD_LABELLED, /* the fuzzer's, with labels */
    BUILD_MEASURING,
    BUILD_COMPANION, /* a second one that works beside the fuzzer's, such as CmpLog's */
    BUILD_KIND_COUNT
};

/* Those that a build or a round has. */
enum labels { LABELS_FRONTIER, LABELS_ALL, LABELS_NONE };

static inline bool build_is_sanitized(enum build_kind kind)
{
    return kind == BUILD_SANITIZED || kind == BUILD_UNINITIALISED;
}

static inline bool build_is_fuzzed(enum build_kind kind)
{
    return kind == BUILD_PLAIN || kind == BUILD_LABELLED;
}

/* The others need none of the fuzzer's instrumentation. */
static inline bool build_is_run_by_fuzzer(enum build_kind kind)
{
    return build_is_fuzzed(kind) || kind == BUILD_COMPANION;
}

#endif
