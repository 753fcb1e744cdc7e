#include "compile/rewrite/branches.h"

static bool has_twin(const struct site *site, const struct label *label)
{
    for (const struct label *earlier = site->labels.items; earlier < label; earlier++)
        if ((earlier == label->twin || earlier->tested == label->tested) && label_is_put_in(earlier))
            return true;
    return false;
}

/* The first input to cover a union of combinations is the first to cover one of them. They are tested only
 * once the decision ends, which a call may prevent. */
static bool is_union_of_combinations(const struct site *site, const struct label *label)
{
    const struct decision *decision = site->decision;
    if (!decision || label->states || !decision->looks_ahead || decision->conditions.count == 1 ||
        (label->tested->kind == PREDICATE_STATE && (site->node->effects & EFFECT_CALLS)))
        return false;
    bool has_combinations = false;
    LIST_EACH (other, site->labels) {
        if (!other->states)
            continue;
        has_combinations = true;
        if (predicate_holds(label->predicate, other->states) && !other->is_infeasible &&
            !label_is_put_in(other))
            return false;
    }
    return has_combinations;
}

bool branch_is_needed(const struct site *site, const struct label *label, struct rewrite_options options)
{
    if (mode_has_record(options.mode))
        return !label->is_infeasible || options.checks_proofs;
    if (!label_is_put_in(label))
        return false;
    /* At a statement it keeps the optimiser from merging the statement's block with another. */
    if (site->capture == CAPTURE_NOTHING)
        return true;
    return !label_is_free(site, label) && !has_twin(site, label) && !is_union_of_combinations(site, label);
}
