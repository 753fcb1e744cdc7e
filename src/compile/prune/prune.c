#include "compile/prune/prune.h"

#include "compile/prune/claim.h"
#include "compile/prune/proofs.h"
#include "compile/prune/reason.h"
#include "compile/prune/results.h"

/* A function gets this many questions to the solver, and one more for every so many of its sites. Cached
 * answers count too, so that the cache changes no result. */
enum { FREE_QUESTIONS = 16, SITES_PER_QUESTION = 8 };

struct pruner {
    struct arena *arena;
    const struct source *source;
    const struct prune_options *options;
    struct proofs *proofs;
    struct map results;
    struct flow_result flow;
    struct question question;
    size_t questions_left;
};

static bool bounds_refute(struct pruner *pruner, const struct fact *guards, struct term *claim,
                          fact_list *used)
{
    struct facts *facts = &pruner->flow.facts;
    facts->trace = used;
    bool is_refuted = !facts_assume(facts, &guards, claim, NULL, true);
    facts->trace = NULL;
    return is_refuted;
}

static bool solver_refutes(struct pruner *pruner, const struct fact *guards, struct term *claim,
                           fact_list *used)
{
    struct question *question = &pruner->question;
    if (pruner->questions_left == 0 || claim->kind == TERM_CONSTANT ||
        !question_pose(question, guards, claim) || question_has_witness(question))
        return false;
    pruner->questions_left--;
    struct answer answer = proofs_ask(pruner->proofs, question);
    used->count = 0;
    for (uint16_t i = 1; i < question->root_count; i++)
        if ((answer.roots >> i) & 1)
            LIST_PUSH(pruner->flow.facts.terms.arena, *used, question->guards[i]);
    return answer.is_impossible;
}

static void judge_label(struct pruner *pruner, const struct site *site, struct label *label,
                        struct term *claim)
{
    const struct observation *seen = &pruner->flow.observations[site->node->number];
    fact_list used = {0};
    label->is_infeasible = !seen->is_reached || predicate_is(label->predicate, false) ||
                           (claim && (bounds_refute(pruner, seen->guards, claim, &used) ||
                                      solver_refutes(pruner, seen->guards, claim, &used)));
    if (label->is_infeasible && pruner->options->wants_reasons)
        label->reason =
            seen->is_reached
                ? reason_for_claim(pruner->arena, pruner->source, &pruner->flow, site, used)
                : reason_for_dead_end(pruner->arena, pruner->source, &pruner->flow, seen->dead_end);
}

/* The solver is not asked: that would cost more time than these labels do. */
static bool always_holds(struct pruner *pruner, const struct site *site, struct term *const *claims,
                         size_t index)
{
    struct term *opposite = term_is(&pruner->flow.facts.terms, claims[index], false);
    for (size_t i = 0; i < site->labels.count; i++)
        if (claims[i] == opposite)
            return site->labels.items[i].is_infeasible;
    return bounds_refute(pruner, pruner->flow.observations[site->node->number].guards, opposite, NULL);
}

static void judge_site(struct pruner *pruner, struct site *site)
{
    struct captures captures = captures_of(&pruner->flow, site);
    struct term **claims = ARENA_ARRAY(pruner->flow.facts.terms.arena, struct term *, site->labels.count);
    for (size_t i = 0; i < site->labels.count; i++) {
        claims[i] = claim_of(&captures, site->labels.items[i].predicate);
        judge_label(pruner, site, &site->labels.items[i], claims[i]);
    }
    if (site->decision && site->decision->conditions.count > 1)
        return;
    for (size_t i = 0; i < site->labels.count; i++) {
        struct label *label = &site->labels.items[i];
        if (label->is_infeasible || !claims[i])
            continue;
        label->always_holds = always_holds(pruner, site, claims, i);
        for (size_t j = i; j-- > 0;)
            if (claims[j] == claims[i])
                label->twin = &site->labels.items[j];
    }
}

static void judge_function(struct pruner *pruner, struct site *const *sites, size_t count)
{
    const struct function *function = sites[0]->function;
    if (!flow_can_run(function))
        return;
    pruner->flow = flow_run(pruner->source, function, &pruner->results);
    pruner->questions_left = FREE_QUESTIONS + count / SITES_PER_QUESTION;
    for (size_t i = 0; i < count; i++)
        judge_site(pruner, sites[i]);
    arena_free(pruner->flow.facts.terms.arena);
}

void prune_sites(struct arena *arena, const struct source *source, function_list functions, site_list sites,
                 const struct prune_options *options)
{
    struct pruner *pruner = ARENA_NEW(arena, struct pruner);
    pruner->arena = arena;
    pruner->source = source;
    pruner->options = options;
    pruner->results = results_find(arena, source, functions);
    pruner->proofs = proofs_open(arena, options->cache, options->source);
    for (size_t first = 0, end = 0; first < sites.count; first = end) {
        while (end < sites.count && sites.items[end]->function == sites.items[first]->function)
            end++;
        judge_function(pruner, sites.items + first, end - first);
    }
    proofs_close(pruner->proofs);
}
