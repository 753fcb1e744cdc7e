#include "compile/unit/settings.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"

#include <stdlib.h>
#include <strings.h>

bool settings_parse_mode(const char *name, const char *origin, enum mode *mode, struct error *error)
{
    static const char *const names[] = {
        [MODE_GUIDE] = "guide", [MODE_MEASURE] = "measure", [MODE_SEARCH] = "search", [MODE_OFF] = "off"};
    for (*mode = MODE_GUIDE; name && strcasecmp(name, names[*mode]) != 0; ++*mode)
        if (*mode == MODE_OFF)
            return FAIL_USAGE(error, "unknown mode '%s' in %s\nchoose guide, measure, search or off", name,
                              origin);
    return true;
}

static bool read_switch(const char *name, bool *is_on, struct error *error)
{
    const char *value = environment_value(name);
    *is_on = value && string_equals(value, "1");
    return !value || *is_on || string_equals(value, "0") ||
           FAIL_USAGE(error, "%s is '%s'\nset it to 1 or 0", name, value);
}

static bool read_pruning(enum pruning *pruning, struct error *error)
{
    static const char *const names[] = {[PRUNING_ON] = "1", [PRUNING_OFF] = "0", [PRUNING_CHECKED] = "check"};
    const char *value = environment_value("FINECOV_PRUNE");
    for (*pruning = PRUNING_ON; value && !string_equals(value, names[*pruning]); ++*pruning)
        if (*pruning == PRUNING_CHECKED)
            return FAIL_USAGE(error, "FINECOV_PRUNE is '%s'\nset it to 1, 0 or check", value);
    return true;
}

const char *settings_cache_folder(struct arena *arena)
{
    const char *chosen = environment_value("FINECOV_CACHE"), *shared = environment_value("XDG_CACHE_HOME"),
               *home = environment_value("HOME");
    if (chosen)
        return string_equals(chosen, "0") ? NULL : chosen;
    if (shared && shared[0] == '/')
        return path_join(arena, shared, "finecov");
    return home && file_is_folder(home) ? path_join(arena, home, ".cache/finecov") : NULL;
}

static bool read_percent(const char *name, double *percent, struct error *error)
{
    const char *value = environment_value(name);
    return !value || string_to_percent(value, percent) ||
           FAIL_USAGE(error, "%s is '%s'\nset it to a percentage from 0 to 100, such as 2.5", name, value);
}

static bool read_path(const char *name, const char **path, struct error *error)
{
    *path = environment_value(name);
    return !*path || file_exists(*path) ||
           FAIL(error,
                "%s names %s, which does not exist\ngive an absolute path, since builds change folders", name,
                *path);
}

static bool read_frontier(struct frontier_options *frontier, struct error *error)
{
    *frontier = (struct frontier_options){.rare_percent = 1, .budget_percent = 3};
    return read_path("FINECOV_FRONTIER", &frontier->path, error) &&
           read_percent("FINECOV_RARE", &frontier->rare_percent, error) &&
           read_percent("FINECOV_BUDGET", &frontier->budget_percent, error) &&
           read_switch("FINECOV_REACHED", &frontier->drops_unreached, error);
}

static bool read_list(struct arena *arena, const char *name, struct patterns *patterns, struct error *error)
{
    const char *path = NULL;
    return read_path(name, &path, error) && (!path || patterns_read(arena, path, patterns, error));
}

static bool read_requests(struct arena *arena, struct requests *requests, struct error *error)
{
    const char *path = NULL;
    return read_path("FINECOV_LABELS", &path, error) &&
           (!path || requests_read(arena, path, environment_value(REQUESTS_TREE_VARIABLE), requests, error));
}

/* Lists in clang's style start with `src:*` and then name functions. Like AFL++, we take them to mean those.
 */
static void drop_leading_wildcard(struct patterns *allow)
{
    if (patterns_have(allow, PATTERN_FUNCTION) && allow->list.items[0].kind == PATTERN_SOURCE &&
        string_equals(allow->list.items[0].glob, "*")) {
        allow->list.items++;
        allow->list.count--;
    }
}

static const char *default_criteria(enum mode mode)
{
    return mode == MODE_SEARCH ? CRITERIA_OF_SEARCH : CRITERIA_DEFAULT;
}

bool settings_read(struct arena *arena, const char *criteria, struct settings *settings, struct error *error)
{
    *settings = (struct settings){.root = environment_value("FINECOV_ROOT"),
                                  .log = environment_value("FINECOV_LOG"),
                                  .cache = settings_cache_folder(arena)};
    const char *origin = criteria ? "--criteria" : "FINECOV_CRITERIA";
    if (!criteria)
        criteria = environment_value("FINECOV_CRITERIA");
    if (settings->root && !file_is_folder(settings->root))
        return FAIL(
            error,
            "FINECOV_ROOT names %s, which is not a folder\ngive the absolute path of the project's sources",
            settings->root);
    if (!settings_parse_mode(environment_value("FINECOV_MODE"), "FINECOV_MODE", &settings->mode, error) ||
        !criteria_parse(criteria ? criteria : default_criteria(settings->mode), origin, &settings->criteria,
                        error) ||
        !read_switch("FINECOV_STRICT", &settings->is_strict, error) ||
        !read_switch("FINECOV_ONCE", &settings->sets_once, error) ||
        !read_pruning(&settings->pruning, error) || !read_frontier(&settings->frontier, error) ||
        !read_list(arena, "FINECOV_ALLOW", &settings->allow, error) ||
        !read_list(arena, "FINECOV_DENY", &settings->deny, error) ||
        !read_requests(arena, &settings->requests, error))
        return false;
    drop_leading_wildcard(&settings->allow);
    /* The search would lose the labels that it needs most. */
    settings->follows_frontier = !criteria && settings->frontier.path && settings->mode != MODE_SEARCH;
    return true;
}
