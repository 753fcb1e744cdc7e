/* What an experiment is to do. docs/reference.md describes the file. */
#ifndef FINECOV_EXPERIMENT_PLAN_PLAN_H
#define FINECOV_EXPERIMENT_PLAN_PLAN_H

#include "experiment/plan/entries.h"

enum metric { METRIC_LABELS, METRIC_BUGS, METRIC_EDGES, METRIC_SPEED, METRIC_CORPUS, METRIC_COUNT };

enum section_kind { SECTION_PLAN = 1, SECTION_TARGET = 2, SECTION_ARM = 4 };

struct section {
    enum section_kind kind;
    const char *name;
    unsigned line;
    entry_list entries;
};

struct arm {
    struct section section;
    size_t trials;
    const struct arm *baseline; /* NULL if it is compared with none */
    string_list targets;        /* empty for all */
    bool is_primary[METRIC_COUNT];
};

struct plan {
    const char *path; /* for messages */
    const char *text;
    struct section top;
    LIST(struct section) targets;
    LIST(struct arm) arms;
    int64_t time_ms;
    size_t cores;
    uint32_t seed; /* 0 if none is given */
};

const char *metric_name(enum metric metric);

/* Checks all that needs no other file or program. */
bool plan_parse(struct arena *arena, const char *path, const char *text, struct plan *plan,
                struct error *error);
bool plan_read(struct arena *arena, const char *path, struct plan *plan, struct error *error);

/* The first entry with this key, or NULL. */
const struct entry *plan_entry(const struct section *section, const char *key);
const char *plan_value(const struct section *section, const char *key);

/* The words of all entries with this key, split as by a shell. */
string_list plan_words(struct arena *arena, const struct section *section, const char *key);

/* A hash of the settings that shape a trial. Results hold it, so it must never change. */
uint64_t plan_definition(const struct section *section);

/* Its primary comparisons, such as "labels bugs against plain", or "none". */
const char *plan_primary(struct arena *arena, const struct arm *arm);

/* 0 if the arm leaves out that target. */
size_t plan_trials(const struct section *target, const struct arm *arm);

/* Puts the plan's path and this line before the error, and yields false. */
bool plan_blame(const struct plan *plan, unsigned line, struct error *error);

/* As FAIL_USAGE, with that path and line. */
#define PLAN_MISTAKE(plan, line, error, ...) \
    (error_set((error), EXIT_USAGE, __VA_ARGS__), plan_blame(plan, line, error), false)

#endif
