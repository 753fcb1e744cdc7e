#include "compile/unit/unit.h"

#include "base/file.h"
#include "base/guard.h"
#include "base/path.h"
#include "compile/criteria/finder.h"
#include "compile/parse/parse.h"
#include "compile/prune/prune.h"
#include "compile/select/exclusion.h"
#include "compile/select/rejection.h"
#include "compile/user/expansion.h"
#include "compile/user/placement.h"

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
            tally->known += label->standing > STANDING_NEW && label->standing != STANDING_FOR_SEARCH;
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
    site_list sites = unit->labelled.sites;
    if (settings->pruning != PRUNING_OFF && sites.count > 0) {
        struct prune_options options = {.cache = settings->cache,
                                        .source = sites.items[sites.count - 1]->file,
                                        .wants_reasons =
                                            input->wants_reasons || mode_has_record(settings->mode)};
        prune_sites(arena, &unit->labelled.source, functions, sites, &options);
    }
    /* A measuring build has to see every label, or the next frontier would take the retired ones for new. */
    if (settings->frontier.path && !mode_has_record(settings->mode) &&
        !frontier_apply(arena, &settings->frontier, sites, error))
        return false;
    count_left_out(sites, &unit->tally);
    return true;
}

static bool parse(struct arena *arena, const struct unit_input *input, const struct settings *settings,
                  const struct labelled *labelled, struct parsed *parsed, struct error *error)
{
    const struct source *source = &labelled->source;
    if (!parse_functions(arena, source, &labelled->dialect,
                         exclusion_wanted_headers(arena, source, &settings->allow), parsed, error))
        return false;
    if (input->rejections)
        rejection_apply(arena, source, parsed->functions, input->rejections);
    return true;
}

/* Puts the labels of FINECOV_LABELS into the text as finecov.h would, and parses that. */
static bool add_requests(struct arena *arena, const struct unit_input *input, struct settings *settings,
                         struct unit *unit, struct parsed *parsed, struct error *error)
{
    struct source *source = &unit->labelled.source;
    struct placements placements = placements_find(arena, source, parsed->functions, &settings->requests,
                                                   &unit->tally.criteria[CRITERION_user]);
    if (placements.list.count == 0)
        return true;
    if (!expansion_run(arena, input->compiler, path_folder(arena, input->preprocessed), source, &placements,
                       error))
        return false;
    placements_insert(arena, &placements, source);
    return parse(arena, input, settings, &unit->labelled, parsed, error) &&
           placements_check(arena, &placements, source, parsed->functions, parsed->complaints, error);
}

static enum unit_result label(struct arena *arena, const struct unit_input *input, struct settings *settings,
                              struct unit *unit, struct error *error)
{
    *unit = (struct unit){.criteria = settings->criteria};
    struct labelled *labelled = &unit->labelled;
    struct source *source = &labelled->source;
    struct parsed parsed;
    if (!read_source(arena, input->preprocessed, source, error) ||
        !dialect_detect(arena, source, input->flags, &labelled->dialect, error) ||
        !parse(arena, input, settings, labelled, &parsed, error))
        return UNIT_FALLBACK;
    if (!add_requests(arena, input, settings, unit, &parsed, error) ||
        (settings->follows_frontier &&
         !frontier_criteria(arena, &settings->frontier, &unit->criteria, error)))
        return UNIT_FAILED;
    struct originals originals = {.arena = arena, .source = source};
    struct finder_options options = {
        .criteria = unit->criteria,
        .source = source,
        .dialect = &labelled->dialect,
        .identity = identity_new(arena, &originals, settings->root),
        .is_excluded = exclusion_find(arena, &originals, parsed.functions, &settings->allow, &settings->deny),
        .has_memory_labels =
            settings->mode == MODE_SEARCH || (settings->follows_frontier && settings->mode == MODE_GUIDE),
    };
    const struct criterion_tally *tallies =
        finder_run(arena, &options, parsed.functions, &labelled->sites, &unit->tally);
    if (mode_has_record(settings->mode))
        labelled->outline = outline_make(
            arena, &(struct outline_input){source, options.identity, parsed.functions, parsed.globals,
                                           labelled->sites, tallies, options.is_excluded, unit->criteria,
                                           &settings->allow});
    return choose_labels(arena, input, settings, parsed.functions, unit, error) ? UNIT_LABELLED : UNIT_FAILED;
}

struct labelling {
    struct arena *arena;
    const struct unit_input *input;
    struct settings *settings;
    struct unit *unit;
    struct error *error;
    enum unit_result result;
};

static void label_guarded(void *context)
{
    struct labelling *work = context;
    work->result = label(work->arena, work->input, work->settings, work->unit, work->error);
}

enum unit_result unit_label(struct arena *arena, const struct unit_input *input, struct settings *settings,
                            struct unit *unit, struct error *error)
{
    struct labelling work = {arena, input, settings, unit, error, UNIT_FAILED};
    guard_run((struct guarded){label_guarded, &work, input->name, input->own_folder});
    return work.result;
}
