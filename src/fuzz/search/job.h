/* One engine, and the process of the program that it runs in. A process that ends or is stuck is replaced. So
 * is the engine's state if the program has overwritten it; the new one starts from the inbox. */
#ifndef FINECOV_FUZZ_SEARCH_JOB_H
#define FINECOV_FUZZ_SEARCH_JOB_H

#include "coverage/replay/program.h"
#include "search/control.h"

#include <sys/types.h>

/* The counts of the engine, as they were last seen whole. */
struct job_counts {
    uint64_t executions, processes; /* of all its states */
    uint64_t labels, true_labels, open_labels;
    uint64_t true_by_search, true_by_fuzzer;
    int64_t cpu_ms;       /* of the processes that have ended */
    int64_t first_run_ms; /* by clock_ms; 0 until then */
    size_t state_bytes;
    size_t lost_states;
    bool has_other_heap;
};

/* The caller sets the first two. */
struct job {
    const struct program *program;
    struct search_settings settings;

    struct job_counts counts, earlier;
    struct search_control *control;
    int state;
    pid_t supervisor;
    uint64_t heartbeats, executions_at_start;
    int64_t last_sign_ms;
    unsigned idle_starts;
};

/* Refuses a program that is no search build. A script may start one. */
bool job_check_program(const struct program *program, struct error *error);

/* As runtime/search/control.h has them. */
struct job_orders {
    uint64_t inbox_size;
    int64_t turn_end_ms;
    bool has_more_seeds;
};

/* Call it often: it also starts the process. */
bool job_attend(struct job *job, struct job_orders orders, struct error *error);

/* The engine gets a moment to save the inputs that it holds. Ask all jobs first. */
void job_ask_to_stop(struct job *job);
void job_close(struct job *job);

#endif
