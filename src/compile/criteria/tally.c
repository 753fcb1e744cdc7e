#include "compile/criteria/tally.h"

static void add_criterion(struct criterion_tally *total, const struct criterion_tally *more)
{
    total->candidates += more->candidates;
    total->labelled += more->labelled;
    total->capped += more->capped;
    total->labels += more->labels;
    total->infeasible += more->infeasible;
    total->retired += more->retired;
    for (enum skip skip = 0; skip < SKIP_COUNT; skip++)
        total->skipped[skip] += more->skipped[skip];
}

void tally_add(struct tally *total, const struct tally *more)
{
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
        add_criterion(&total->criteria[criterion], &more->criteria[criterion]);
    total->skippable_conditions += more->skippable_conditions;
    total->evaluated_conditions += more->evaluated_conditions;
    total->too_hot += more->too_hot;
    total->known += more->known;
    total->unknown += more->unknown;
}

struct criterion_tally tally_total(const struct tally *tally)
{
    struct criterion_tally total = {0};
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
        add_criterion(&total, &tally->criteria[criterion]);
    return total;
}

json_t *tally_skipped_json(const struct criterion_tally *tally)
{
    json_t *skipped = json_object();
    for (enum skip skip = SKIP_NONE + 1; skip < SKIP_COUNT; skip++)
        if (tally->skipped[skip] > 0)
            json_object_set_new(skipped, skip_name(skip), json_integer((json_int_t)tally->skipped[skip]));
    return skipped;
}
