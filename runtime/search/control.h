/* What `finecov search` and the engine inside the program know of each other.
 *
 * For each job, finecov search starts the program with SEARCH_VARIABLE set, and with a memory file of
 * SEARCH_STATE_BYTES as SEARCH_DESCRIPTOR. That file starts with a struct search_control, and the engine
 * keeps all its state in the rest, so that its process may die at any moment. The program may also overwrite
 * any of it, so finecov search trusts none of it. All that must last goes through files in `folder`:
 *
 *     inbox       entries for all jobs to run, appended by finecov search
 *     found/      a file for each find, with the extension of its kind
 *     closest-N   entries with the inputs that job N holds
 *     goals-N     a struct search_goal for each label that one of those is held for
 *     input-N     the input of a program that has its own main, with `extension`
 *     loading-N   which entry job N is running */
#ifndef FINECOV_RUNTIME_CONTROL_H
#define FINECOV_RUNTIME_CONTROL_H

#include <stdbool.h>
#include <stdint.h>

#define SEARCH_VARIABLE "FINECOV_SEARCH"
#define SEARCH_STATE_NAME "finecov-search"
#define SEARCH_STATE_BYTES (UINT64_C(1408) << 20)

/* A search build has these words. The number changes with this file. */
#define SEARCH_MARK_START "finecov's search runtime, protocol "
#define SEARCH_MARK SEARCH_MARK_START "3."

/* Names a file for a report of how the run ended, if it crashed. Its lines are the kind of fault, the
 * function, the file and line, and "confirmed" or "unconfirmed". A message for people follows. */
#define SEARCH_REPORT_VARIABLE "FINECOV_REPORT"

/* A search build that cannot start prints this and the reason. */
#define SEARCH_FAILURE_START "finecov: error: "

enum {
    SEARCH_DESCRIPTOR = 198,
    SEARCH_MOST_INPUT_BYTES = 16 << 20,
    SEARCH_MOST_TOKEN_BYTES = 128,
    SEARCH_MOST_TOKENS = 7168
};

/* The first run of a harness may set up what all later ones use, and gets this much more time. */
enum { SEARCH_FIRST_RUN_MS = 3000 };

/* Parts of the engine that can be left out, to measure what each gives. */
enum search_part { SEARCH_DISTANCES = 1, SEARCH_PROBING = 2, SEARCH_RECOVERY = 4, SEARCH_RESTING = 8 };

enum search_find { FIND_COVERS, FIND_EXITS, FIND_CRASHES, FIND_HANGS, FIND_COUNT };
#define SEARCH_FIND_EXTENSIONS {".covers", ".exits", ".crashes", ".hangs"}

enum search_entry_kind {
    ENTRY_INPUT,   /* one that the corpus has */
    ENTRY_CLOSEST, /* one that was held earlier */
    ENTRY_TOKEN,
    ENTRY_DESTRUCTIVE /* an input that has overwritten the engine's state */
};

/* Its bytes follow. */
struct search_entry {
    uint32_t size;
    uint16_t kind;
    uint16_t finder; /* the job that has run it already, counting from 1; or SEARCH_FUZZER; else 0 */
};

struct search_goal {
    uint64_t id, distance;
    uint32_t input; /* its place in closest-N, counting from 0 */
    uint32_t tried_ms;
};

/* As a finder: the fuzzer of a campaign, while the search runs. */
enum { SEARCH_FUZZER = UINT16_MAX };

struct search_settings {
    char folder[4000], extension[16];
    uint64_t seed, timeout_ms;
    uint64_t old_inbox_size; /* when this state was made */
    uint32_t job;            /* counting from 1 */
    uint32_t left_out;       /* enum search_part */
    uint64_t takes_file;
};

struct search_control {
    struct search_settings settings;

    /* From finecov search. */
    volatile uint64_t inbox_size;
    volatile uint64_t turn_end_ms; /* by the monotonic clock. After it, the engine waits for a later one */
    volatile bool has_more_seeds, is_stopping;

    /* From the engine. */
    volatile bool is_attached, has_other_heap;
    volatile bool is_in_engine; /* if the process dies now, the state is not to be trusted */
    volatile uint64_t heartbeats, executions, first_run_ms, processes;
    volatile uint64_t label_count, true_count, open_count;
    volatile uint64_t true_by_search, true_by_fuzzer; /* whose input was the first */
};

#endif
