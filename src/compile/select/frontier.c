#include "compile/select/frontier.h"

#include "coverage/store/lookup.h"

#include <stdlib.h>

static int compare_runs(const void *left, const void *right)
{
    const struct site_load *one = left, *other = right;
    return one->runs != other->runs ? (one->runs > other->runs) - (one->runs < other->runs)
                                    : (one->site > other->site) - (one->site < other->site);
}

/* The coolest site that is dropped. The runs of all sites stand in for the program's own
 * work. Every file of a build finds the same limit, since it looks at the whole coverage file. */
static struct site_load find_limit(site_load_list loads, int64_t most_rare,
                                   const struct frontier_options *options, size_t input_count)
{
    /* Beside the cost of starting a run, this many sites are as nothing. */
    enum { FREE_RUNS_PER_INPUT = 20 };
    double total = 0;
    LIST_EACH (load, loads)
        total += (double)load->runs;
    double left = total * options->budget_percent / 100 + (double)input_count * FREE_RUNS_PER_INPUT;
    if (loads.count > 0)
        qsort(loads.items, loads.count, sizeof *loads.items, compare_runs);
    LIST_EACH (load, loads) {
        left -= load->fewest_covering <= most_rare ? (double)load->runs : 0;
        if (left < 0)
            return *load;
    }
    return (struct site_load){.runs = INT64_MAX};
}

bool frontier_criteria(struct arena *arena, const struct frontier_options *options, criteria_set *criteria,
                       struct error *error)
{
    struct lookup *lookup = lookup_open(arena, options->path, error);
    if (!lookup)
        return false;
    string_list names = lookup_criteria(lookup);
    *criteria = 0;
    LIST_EACH (name, names)
        if (criterion_named(*name) < CRITERION_COUNT)
            *criteria |= 1U << criterion_named(*name);
    return lookup_close(lookup, error);
}

bool frontier_apply(struct arena *arena, const struct frontier_options *options, site_list sites,
                    struct error *error)
{
    struct lookup *lookup = lookup_open(arena, options->path, error);
    if (!lookup)
        return false;
    size_t input_count = lookup_input_count(lookup);
    int64_t most_rare = (int64_t)((double)input_count * options->rare_percent / 100);
    struct site_load limit = find_limit(lookup_loads(lookup), most_rare, options, input_count);
    LIST_EACH (site, sites) {
        LIST_EACH (label, (*site)->labels) {
            struct label_counts counts;
            if (label->is_infeasible)
                continue;
            if (capture_is_of_memory((*site)->capture)) {
                label->standing = STANDING_FOR_SEARCH;
                continue;
            }
            if (!lookup_label(lookup, label->id, &counts)) {
                label->standing = STANDING_NEW;
                continue;
            }
            (*site)->runs = counts.site_runs;
            struct site_load load = {.runs = counts.site_runs, .site = counts.site};
            /* What the user has asked for stays. */
            if ((*site)->capture == CAPTURE_ARGUMENT)
                label->standing = STANDING_SELDOM;
            else
                label->standing = counts.covering_inputs > most_rare ? STANDING_COMMON
                                  : compare_runs(&load, &limit) >= 0 ? STANDING_TOO_HOT
                                  : counts.site_runs > 0             ? STANDING_SELDOM
                                  : options->drops_unreached         ? STANDING_TOO_FAR
                                                                     : STANDING_UNREACHED;
        }
    }
    return lookup_close(lookup, error);
}
