#include "experiment/plan/plan.h"

#include "base/encoding.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_BYTES = 1 << 20, MOST_SECTIONS = 100, MOST_TRIALS = 1000, MOST_CORES = 64, LONGEST_NAME = 40 };

enum trait {
    REPEATS = 1,
    SHAPES_TRIALS = 2,
    HAS_WORDS = 4, /* as a shell would split them */
};

static const struct key {
    const char *name;
    unsigned sections, traits;
} keys[] = {
    {"time", SECTION_PLAN, 0},
    {"trials", SECTION_PLAN | SECTION_ARM, 0},
    {"cores", SECTION_PLAN, 0},
    {"seed", SECTION_PLAN, 0},
    {"fuzz", SECTION_TARGET, SHAPES_TRIALS | HAS_WORDS},
    {"oracle", SECTION_TARGET, SHAPES_TRIALS | REPEATS},
    {"sanitize", SECTION_TARGET, SHAPES_TRIALS},
    {"bug-command", SECTION_TARGET, SHAPES_TRIALS},
    {"bug-pattern", SECTION_TARGET, SHAPES_TRIALS},
    {"bug-ids", SECTION_TARGET, SHAPES_TRIALS},
    {"fuzzer", SECTION_ARM, SHAPES_TRIALS},
    {"strategy", SECTION_ARM, SHAPES_TRIALS},
    {"criteria", SECTION_PLAN | SECTION_ARM, SHAPES_TRIALS},
    {"prune", SECTION_ARM, SHAPES_TRIALS},
    {"options", SECTION_ARM, SHAPES_TRIALS | HAS_WORDS},
    {"env", SECTION_TARGET | SECTION_ARM, SHAPES_TRIALS | HAS_WORDS | REPEATS},
    {"targets", SECTION_ARM, 0},
    {"baseline", SECTION_ARM, 0},
    {"primary", SECTION_ARM, 0},
};

const char *metric_name(enum metric metric)
{
    static const char *const names[METRIC_COUNT] = {"labels", "bugs", "edges", "speed", "corpus"};
    return names[metric];
}

static const struct key *find_key(const char *name, enum section_kind kind)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if ((keys[i].sections & kind) && string_equals(keys[i].name, name))
            return &keys[i];
    return NULL;
}

const struct entry *plan_entry(const struct section *section, const char *key)
{
    LIST_EACH (entry, section->entries)
        if (string_equals(entry->key, key))
            return entry;
    return NULL;
}

const char *plan_value(const struct section *section, const char *key)
{
    const struct entry *entry = plan_entry(section, key);
    return entry ? entry->value : NULL;
}

string_list plan_words(struct arena *arena, const struct section *section, const char *key)
{
    string_list words = {0};
    LIST_EACH (entry, section->entries)
        if (string_equals(entry->key, key))
            words_split(arena, entry->value, QUOTING_SHELL, &words);
    return words;
}

uint64_t plan_definition(const struct section *section)
{
    uint64_t definition = 0;
    LIST_EACH (entry, section->entries)
        if (find_key(entry->key, section->kind)->traits & SHAPES_TRIALS)
            definition += hash_pair(hash_string(entry->key), hash_string(entry->value));
    return definition;
}

const char *plan_primary(struct arena *arena, const struct arm *arm)
{
    struct text metrics = {.arena = arena};
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (arm->is_primary[metric])
            text_add_format(&metrics, "%s ", metric_name(metric));
    return metrics.length == 0
               ? "none"
               : string_format(arena, "%sagainst %s", text_string(&metrics), arm->baseline->section.name);
}

size_t plan_trials(const struct section *target, const struct arm *arm)
{
    return arm->targets.count == 0 || strings_contain(arm->targets, target->name) ? arm->trials : 0;
}

bool plan_blame(const struct plan *plan, unsigned line, struct error *error)
{
    struct error cause = *error;
    return FAIL_USAGE(error, "%s:%u: %s", plan->path, line, cause.message);
}

static bool has_open_quote(struct arena *arena, const char *value)
{
    string_list words = {0};
    words_split(arena, string_format(arena, "%s end", value), QUOTING_SHELL, &words);
    return !string_equals(words.items[words.count - 1], "end");
}

static bool check_words(struct arena *arena, const struct plan *plan, const struct entry *entry,
                        struct error *error)
{
    if (has_open_quote(arena, entry->value))
        return PLAN_MISTAKE(plan, entry->line, error,
                            "a quote is not closed\nclose it, or write \\ before it");
    string_list words = {0};
    words_split(arena, entry->value, QUOTING_SHELL, &words);
    LIST_EACH (word, words)
        if (string_equals(entry->key, "env") && !environment_is_assignment(*word))
            return PLAN_MISTAKE(plan, entry->line, error,
                                "'%s' does not set a variable\nwrite NAME=VALUE, in quotes if it has a space",
                                *word);
    return true;
}

static bool add_entry(struct arena *arena, const struct plan *plan, struct section *section,
                      const struct entry *entry, struct error *error)
{
    const struct key *key = find_key(entry->key, section->kind);
    if (!key) {
        struct text known = {.arena = arena};
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            if (keys[i].sections & section->kind)
                text_add_format(&known, "%s%s", known.length > 0 ? ", " : "", keys[i].name);
        return PLAN_MISTAKE(plan, entry->line, error, "'%.200s' is not a setting of %s\nchoose from %s",
                            entry->key,
                            section->kind == SECTION_PLAN     ? "the whole plan"
                            : section->kind == SECTION_TARGET ? "a target"
                                                              : "an arm",
                            text_string(&known));
    }
    const struct entry *earlier = plan_entry(section, entry->key);
    if (earlier && !(key->traits & REPEATS))
        return PLAN_MISTAKE(plan, entry->line, error, "%s is set on line %u already\nremove one of the two",
                            entry->key, earlier->line);
    LIST_PUSH(arena, section->entries, *entry);
    return !(key->traits & HAS_WORDS) || check_words(arena, plan, entry, error);
}

static const struct section *find_target(const struct plan *plan, const char *name)
{
    LIST_EACH (target, plan->targets)
        if (strcasecmp(target->name, name) == 0)
            return target;
    return NULL;
}

static const struct arm *find_arm(const struct plan *plan, const char *name)
{
    LIST_EACH (arm, plan->arms)
        if (strcasecmp(arm->section.name, name) == 0)
            return arm;
    return NULL;
}

/* Names become those of folders, and cells of a table. */
static bool is_name(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-");
    return !name[length] && length <= LONGEST_NAME && !strchr("_.+-", name[0]);
}

static bool start_section(struct arena *arena, struct plan *plan, const struct entry *heading,
                          struct section **section, struct error *error)
{
    bool is_arm = string_equals(heading->key, "arm");
    if (!is_arm && !string_equals(heading->key, "target"))
        return PLAN_MISTAKE(plan, heading->line, error,
                            "unknown heading '%.200s'\nwrite [target NAME] or [arm NAME]", heading->key);
    if (!is_name(heading->value))
        return PLAN_MISTAKE(
            plan, heading->line, error,
            "'%.200s' cannot be a name\nuse up to %d ASCII letters, digits and _.+-, with a letter or "
            "digit first",
            heading->value, LONGEST_NAME);
    if (is_arm ? find_arm(plan, heading->value) != NULL : find_target(plan, heading->value) != NULL)
        return PLAN_MISTAKE(plan, heading->line, error, "there is another %s called %s\nrename one of them",
                            heading->key, heading->value);
    if ((is_arm ? plan->arms.count : plan->targets.count) == MOST_SECTIONS)
        return PLAN_MISTAKE(plan, heading->line, error, "a plan has at most %d %ss\nsplit it", MOST_SECTIONS,
                            heading->key);
    struct section started = {
        .kind = is_arm ? SECTION_ARM : SECTION_TARGET, .name = heading->value, .line = heading->line};
    if (is_arm)
        LIST_PUSH(arena, plan->arms, (struct arm){.section = started});
    else
        LIST_PUSH(arena, plan->targets, started);
    *section = is_arm ? &plan->arms.items[plan->arms.count - 1].section
                      : &plan->targets.items[plan->targets.count - 1];
    return true;
}

/* Leaves the count as it is if the section lacks the key. */
static bool read_count(const struct plan *plan, const struct section *section, const char *key, size_t most,
                       size_t *count, struct error *error)
{
    const struct entry *entry = plan_entry(section, key);
    if (!entry)
        return true;
    char *end = NULL;
    long long number = strtoll(entry->value, &end, 10);
    *count = (size_t)number;
    return (!*end && number >= 1 && number <= (long long)most) ||
           PLAN_MISTAKE(plan, entry->line, error, "%s is '%.200s'\ngive a whole number from 1 to %zu", key,
                        entry->value, most);
}

static string_list names_in(struct arena *arena, const struct entry *entry)
{
    string_list names = {0};
    for (char *rest = entry ? arena_string(arena, entry->value) : NULL; rest;) {
        const char *name = strsep(&rest, ", \t");
        if (name[0])
            strings_add(arena, &names, name);
    }
    return names;
}

static bool read_arm_targets(struct arena *arena, const struct plan *plan, struct arm *arm,
                             struct error *error)
{
    const struct entry *entry = plan_entry(&arm->section, "targets");
    string_list names = names_in(arena, entry);
    LIST_EACH (name, names) {
        if (!find_target(plan, *name))
            return PLAN_MISTAKE(plan, entry->line, error,
                                "there is no target %.200s\nuse the names of [target] headings", *name);
        strings_add(arena, &arm->targets, find_target(plan, *name)->name);
    }
    return true;
}

static bool read_baseline(const struct plan *plan, struct arm *arm, struct error *error)
{
    const struct entry *entry = plan_entry(&arm->section, "baseline");
    if (entry && string_equals(entry->value, "none"))
        return true;
    const struct arm *baseline = entry ? find_arm(plan, entry->value) : &plan->arms.items[0];
    if (entry && (!baseline || baseline == arm))
        return PLAN_MISTAKE(plan, entry->line, error,
                            "there is no other arm %.200s\nname an [arm], or write none", entry->value);
    arm->baseline = baseline == arm ? NULL : baseline;
    LIST_EACH (target, plan->targets)
        if (plan_trials(target, arm) > 0 && plan_trials(target, baseline) == 0)
            return PLAN_MISTAKE(plan, entry ? entry->line : arm->section.line, error,
                                "the baseline %s does not run on %s\ngive this arm another baseline, or none",
                                baseline->section.name, target->name);
    return true;
}

static bool read_primary(struct arena *arena, const struct plan *plan, struct arm *arm, struct error *error)
{
    const struct entry *entry = plan_entry(&arm->section, "primary");
    if (entry && !arm->baseline)
        return PLAN_MISTAKE(
            plan, entry->line, error,
            "this arm has no baseline to be compared with\nmove the line to an arm that has one");
    string_list names = names_in(arena, entry);
    LIST_EACH (name, names) {
        enum metric metric = 0;
        while (metric < METRIC_COUNT && strcasecmp(metric_name(metric), *name) != 0)
            metric++;
        if (metric == METRIC_COUNT)
            return PLAN_MISTAKE(plan, entry->line, error,
                                "'%.200s' is not measured\nchoose from labels, bugs, edges, speed and corpus",
                                *name);
        arm->is_primary[metric] = true;
    }
    return true;
}

static bool read_arms(struct arena *arena, struct plan *plan, size_t trials, struct error *error)
{
    LIST_EACH (arm, plan->arms) {
        const struct entry *prune = plan_entry(&arm->section, "prune");
        if (prune && strcasecmp(prune->value, "yes") != 0 && strcasecmp(prune->value, "no") != 0)
            return PLAN_MISTAKE(plan, prune->line, error, "prune is '%.200s'\nwrite yes or no", prune->value);
        arm->trials = trials;
        if (!read_count(plan, &arm->section, "trials", MOST_TRIALS, &arm->trials, error) ||
            !read_arm_targets(arena, plan, arm, error))
            return false;
    }
    LIST_EACH (arm, plan->arms)
        if (!read_baseline(plan, arm, error) || !read_primary(arena, plan, arm, error))
            return false;
    return true;
}

static bool check_target(const struct plan *plan, const struct section *target, struct error *error)
{
    if (!plan_entry(target, "fuzz"))
        return PLAN_MISTAKE(
            plan, target->line, error,
            "this target does not say what to fuzz\nadd a line such as: fuzz = -i seeds harness.c");
    bool has_pattern = plan_entry(target, "bug-pattern") != NULL;
    LIST_EACH (entry, target->entries) {
        if (!has_pattern && string_starts_with(entry->key, "bug-"))
            return PLAN_MISTAKE(
                plan, entry->line, error,
                "%s needs a bug-pattern\nadd a line such as: bug-pattern = triggered bug ([0-9]+)",
                entry->key);
        if (has_pattern && string_equals(entry->key, "sanitize"))
            return PLAN_MISTAKE(
                plan, entry->line, error,
                "bugs are counted by sanitizers or by a pattern, not both\nremove sanitize or bug-pattern");
    }
    return true;
}

static bool read_settings(struct arena *arena, struct plan *plan, struct error *error)
{
    const struct entry *time = plan_entry(&plan->top, "time");
    if (!time || !plan_entry(&plan->top, "trials"))
        return PLAN_MISTAKE(plan, 1, error,
                            "%s is not set\nbefore the first heading, write `trials = 10` and `time = 1h`",
                            time ? "trials" : "time");
    if (!string_to_duration_ms(time->value, &plan->time_ms) || plan->time_ms < 1000)
        return PLAN_MISTAKE(
            plan, time->line, error,
            "'%.200s' is not a time for a trial\nwrite a number and one of s, m, h and d, from 1s to 365d",
            time->value);
    if (plan->targets.count == 0 || plan->arms.count == 0)
        return PLAN_MISTAKE(plan, 1, error, "the plan has no %s\nit needs a [target NAME] and an [arm NAME]",
                            plan->arms.count == 0 ? "arm" : "target");
    LIST_EACH (target, plan->targets)
        if (!check_target(plan, target, error))
            return false;
    size_t trials = 0, seed = 0;
    bool is_read = read_count(plan, &plan->top, "trials", MOST_TRIALS, &trials, error) &&
                   read_count(plan, &plan->top, "cores", MOST_CORES, &plan->cores, error) &&
                   read_count(plan, &plan->top, "seed", INT32_MAX, &seed, error);
    plan->seed = (uint32_t)seed;
    return is_read && read_arms(arena, plan, trials, error);
}

bool plan_parse(struct arena *arena, const char *path, const char *text, struct plan *plan,
                struct error *error)
{
    *plan = (struct plan){.path = path, .text = text, .top.kind = SECTION_PLAN, .cores = 1};
    if (!plan->text)
        return FAIL_USAGE(error, "%s is not a text file\nsave the plan as UTF-8", path);
    entry_list entries = {0};
    if (!entries_parse(arena, path, plan->text, &entries, error))
        return false;
    struct section *section = &plan->top;
    LIST_EACH (entry, entries)
        if (entry->is_heading ? !start_section(arena, plan, entry, &section, error)
                              : !add_entry(arena, plan, section, entry, error))
            return false;
    return read_settings(arena, plan, error);
}

bool plan_read(struct arena *arena, const char *path, struct plan *plan, struct error *error)
{
    if (file_size(path) > MOST_BYTES)
        return FAIL_USAGE(error, "%s is larger than the 1 MiB that a plan may have\ngive the path of a plan",
                          path);
    const char *text = NULL;
    return encoding_read_file(arena, path, &text, error) && plan_parse(arena, path, text, plan, error);
}
