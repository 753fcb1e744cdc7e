#include "unit/unit.h"

#include "base/file.h"
#include "base/path.h"
#include "criteria/finder.h"
#include "prune/prune.h"
#include "select/exclusion.h"
#include "select/rejection.h"
#include "syntax/parse.h"
#include "user/expansion.h"
#include "user/placement.h"

static bool read_source(struct arena *arena, const char *path, struct source *source, struct error *error)
{
    if (file_size(path) > SOURCE_MOST_BYTES)
        return FAIL(error, "it is larger than %d MiB once preprocessed", SOURCE_MOST_BYTES >> 20);
    struct text text = {.arena = arena_new()};
    bool is_read =
        file_read(path, &text, error) && source_read(arena, text_string(&text), text.length, source, error);
    arena_free(text.arena);
    return is_read;
}

static void count_left_out(site_list sites, struct tally *tally)
{
    LIST_EACH (site, sites) {
        LIST_EACH (label, (*site)->labels) {
            tally->too_hot += label->standing == STANDING_TOO_HOT;
            tally->known += label->standing > STANDING_NEW;
            tally->unknown += label->standing == STANDING_NEW;
            if (label_is_put_in(label))
                continue;
            struct criterion_tally *counts = &tally->criteria[criterion_named(label->criterion)];
            counts->labels--;
            counts->infeasible += label->is_infeasible;
            counts->retired += !label->is_infeasible;
        }
    }
}

static bool choose_labels(struct arena *arena, const struct unit_input *input,
                          const struct settings *settings, function_list functions, struct unit *unit,
                          struct error *error)
{
    if (settings->pruning != PRUNING_OFF && unit->sites.count > 0) {
        struct prune_options options = {.cache = settings->cache,
                                        .source = unit->sites.items[unit->sites.count - 1]->file,
                                        .wants_reasons =
                                            input->wants_reasons || mode_has_record(settings->mode)};
        prune_sites(arena, &unit->source, functions, unit->sites, &options);
    }
    /* A measuring build has to see every label, or the next frontier would take the retired ones for new. */
    if (settings->frontier.path && !mode_has_record(settings->mode) &&
        !frontier_apply(arena, &settings->frontier, unit->sites, error))
        return false;
    count_left_out(unit->sites, &unit->tally);
    return true;
}

static bool parse(struct arena *arena, const struct unit_input *input, const struct settings *settings,
                  const struct unit *unit, function_list *functions, complaint_list *complaints,
                  struct error *error)
{
    *functions = (function_list){0};
    if (!parse_functions(arena, &unit->source, &unit->dialect,
                         exclusion_wanted_headers(arena, &unit->source, &settings->allow), functions,
                         complaints, error))
        return false;
    if (input->rejections)
        rejection_apply(arena, &unit->source, *functions, input->rejections);
    return true;
}

/* Puts the labels of FINECOV_LABELS into the text as finecov.h would, and parses that. */
static bool add_requests(struct arena *arena, const struct unit_input *input, struct settings *settings,
                         struct unit *unit, function_list *functions, struct error *error)
{
    struct placements placements = placements_find(arena, &unit->source, *functions, &settings->requests,
                                                   &unit->tally.criteria[CRITERION_user]);
    if (placements.list.count == 0)
        return true;
    complaint_list complaints = {0};
    if (!expansion_run(arena, input->compiler, path_folder(arena, input->preprocessed), &unit->source,
                       &placements, error))
        return false;
    placements_insert(arena, &placements, &unit->source);
    return parse(arena, input, settings, unit, functions, &complaints, error) &&
           placements_check(arena, &placements, &unit->source, *functions, complaints, error);
}

enum unit_result unit_label(struct arena *arena, const struct unit_input *input, struct settings *settings,
                            struct unit *unit, struct error *error)
{
    *unit = (struct unit){0};
    struct source *source = &unit->source;
    function_list functions = {0};
    if (!read_source(arena, input->preprocessed, source, error) ||
        !dialect_detect(arena, source, input->flags, &unit->dialect, error) ||
        !parse(arena, input, settings, unit, &functions, NULL, error))
        return UNIT_FALLBACK;
    if (!add_requests(arena, input, settings, unit, &functions, error))
        return UNIT_FAILED;
    struct originals originals = {.arena = arena, .source = source};
    struct finder_options options = {
        .criteria = settings->criteria,
        .source = source,
        .dialect = &unit->dialect,
        .identity = identity_new(arena, &originals, settings->root),
        .is_excluded = exclusion_find(arena, &originals, functions, &settings->allow, &settings->deny),
        .has_memory_labels = settings->mode == MODE_SEARCH,
    };
    finder_run(arena, &options, functions, &unit->sites, &unit->tally);
    return choose_labels(arena, input, settings, functions, unit, error) ? UNIT_LABELLED : UNIT_FAILED;
}
