/* The FINECOV_ variables. One that is set but empty counts as not set. */
#ifndef FINECOV_COMPILE_UNIT_SETTINGS_H
#define FINECOV_COMPILE_UNIT_SETTINGS_H

#include "compile/rewrite/rewrite.h"
#include "compile/select/frontier.h"
#include "compile/select/patterns.h"
#include "compile/user/requests.h"
#include "label/criteria.h"

/* Set by a campaign that is too short to earn back a slow build of its frontier. */
#define SETTINGS_HURRY_VARIABLE "__FINECOV_HURRY"

/* Those that name a file of the user's, which says where labels go. */
#define SETTINGS_LIST_VARIABLES "FINECOV_ALLOW", "FINECOV_DENY", "FINECOV_LABELS"

enum pruning {
    PRUNING_ON,
    PRUNING_OFF,
    PRUNING_CHECKED /* a measuring build records infeasible labels too, and so tests their proofs */
};

struct settings {
    enum mode mode;
    criteria_set criteria;
    bool follows_frontier; /* none are set, so those of the frontier's coverage file take their place */
    const char *root;      /* NULL for the default */
    const char *log;       /* NULL for none */
    bool is_strict, sets_once;
    enum pruning pruning;
    const char *cache; /* NULL for none */
    struct frontier_options frontier;
    struct patterns allow, deny;
    struct requests requests; /* FINECOV_LABELS */
};

bool settings_parse_mode(const char *name, const char *origin, enum mode *mode, struct error *error);

/* `criteria` is the value of --criteria, which takes the place of FINECOV_CRITERIA, or NULL. */
bool settings_read(struct arena *arena, const char *criteria, struct settings *settings, struct error *error);

/* NULL if there is none. */
const char *settings_cache_folder(struct arena *arena);

#endif
