#include "compile/criteria/finder.h"

#include "compile/criteria/safety.h"

/* clang stops at 256 nested brackets. The rest is left for the innermost predicate. */
enum { MOST_BRACKETS = 232 };

static void (*const visitors[CRITERION_COUNT])(struct finder *, const struct node *) = {
#define ROW(name, summary) criterion_##name,
    CRITERIA(ROW)
#undef ROW
};

/* What is known about one way of capturing the node that is being visited. */
struct attempt {
    bool is_made;
    enum skip skip_reason;
    struct site *site;
};

struct finder {
    struct arena *arena;
    const struct finder_options *options;
    site_list *sites;
    struct tally *tally;
    const struct function *function;
    struct uses uses;
    enum skip inherited;
    uint32_t brackets; /* at most this many are open at the node, ours included */
    struct attempt attempts[CAPTURE_COUNT];
    enum criterion criterion;
    struct site *site; /* of the latest candidate */
    uint64_t candidate;
};

struct arena *finder_arena(const struct finder *finder)
{
    return finder->arena;
}

struct uses *finder_uses(struct finder *finder)
{
    return &finder->uses;
}

/* How many brackets the rewriter may open around the node's children. Those that only a search build has, and
 * those of counters, do not count, since finecov-cc raises the limit for them: all modes have the same
 * labels. */
static uint32_t brackets_added(const struct site *site)
{
    if (capture_is_of_memory(site->capture))
        return 0;
    if (site->capture == CAPTURE_DECISION)
        return (uint32_t)site->decision->conditions.count + 3;
    if (site->capture == CAPTURE_NOTHING)
        return site->node->role == ROLE_BODY && site->node->parent->kind != NODE_CASE;
    bool has_casts =
        site->capture == CAPTURE_OPERANDS && site->node->children[0]->converted.kind == TYPE_POINTER;
    return site->node->kind == NODE_ASSIGNMENT || has_casts ? 3 : 2;
}

static bool is_excluded(const struct finder *finder, const struct site *site)
{
    const bool *tokens = finder->options->is_excluded;
    if (tokens && site->decision)
        LIST_EACH (condition, site->decision->conditions)
            if (tokens[condition->node->span.first])
                return true;
    return tokens && tokens[site_anchor(site->node, site->capture)];
}

static struct attempt attempt_site(struct finder *finder, const struct node *node, enum capture capture)
{
    const struct finder_options *options = finder->options;
    const struct token *anchor = &options->source->tokens.items[site_anchor(node, capture)];
    struct site *site = ARENA_NEW(finder->arena, struct site);
    *site = (struct site){.function = finder->function,
                          .node = node,
                          .capture = capture,
                          .file = identity_path(options->identity, anchor->file),
                          .line = anchor->line};
    if (capture == CAPTURE_DECISION && finder->inherited == SKIP_NONE)
        site->decision = decision_new(finder->arena, options->source, options->dialect, node);
    enum skip skip_reason = is_excluded(finder, site) ? SKIP_EXCLUDED : finder->inherited;
    if (skip_reason == SKIP_NONE && capture_is_of_memory(capture) && !options->has_memory_labels)
        skip_reason = SKIP_MODE;
    if (skip_reason == SKIP_NONE)
        skip_reason = safety_check_site(site, options->source, options->dialect);
    if (skip_reason == SKIP_NONE && brackets_added(site) > 0 &&
        finder->brackets + brackets_added(site) > MOST_BRACKETS)
        skip_reason = SKIP_NESTING;
    return (struct attempt){true, skip_reason, skip_reason == SKIP_NONE ? site : NULL};
}

const struct site *finder_candidate_within(struct finder *finder, const struct node *root,
                                           enum capture capture, const struct node *part)
{
    struct attempt *attempt = &finder->attempts[capture];
    if (!attempt->is_made)
        *attempt = attempt_site(finder, root, capture);
    struct criterion_tally *tally = &finder->tally->criteria[finder->criterion];
    tally->candidates++;
    if (attempt->site)
        tally->labelled++;
    else
        tally->skipped[attempt->skip_reason]++;
    finder->candidate =
        identity_of_candidate(finder->options->identity, site_span(part), criterion_name(finder->criterion));
    finder->site = attempt->site;
    return attempt->site;
}

const struct site *finder_candidate(struct finder *finder, const struct node *node, enum capture capture)
{
    return finder_candidate_within(finder, node, capture, node);
}

void finder_refuse(struct finder *finder, const struct node *node, enum skip reason)
{
    struct criterion_tally *tally = &finder->tally->criteria[finder->criterion];
    const bool *is_excluded = finder->options->is_excluded;
    tally->candidates++;
    tally->skipped[is_excluded && is_excluded[node->span.first] ? SKIP_EXCLUDED : reason]++;
}

struct label *finder_label(struct finder *finder, const char *variant, const struct predicate *predicate)
{
    if (safety_forbids_label(finder->site, predicate, finder->options->dialect)) {
        finder_drop_label(finder);
        return NULL;
    }
    struct label label = {.id = identity_of_label(finder->candidate, variant),
                          .criterion = criterion_name(finder->criterion),
                          .variant = variant,
                          .predicate = predicate,
                          .tested = predicate};
    LIST_PUSH(finder->arena, finder->site->labels, label);
    finder->tally->criteria[finder->criterion].labels++;
    return &finder->site->labels.items[finder->site->labels.count - 1];
}

void finder_drop_label(struct finder *finder)
{
    finder->tally->criteria[finder->criterion].skipped[SKIP_SANITIZER]++;
}

void finder_note_capped(struct finder *finder)
{
    finder->tally->criteria[finder->criterion].capped++;
}

static void count_skippable(struct tally *tally, const struct decision *decision)
{
    for (size_t i = 1; i < decision->conditions.count; i++) {
        tally->skippable_conditions++;
        tally->evaluated_conditions +=
            decision->looks_ahead && !predicate_is(decision->conditions.items[i].harmless_when, false);
    }
}

static void visit(struct finder *finder, const struct node *node, enum skip inherited, uint32_t brackets)
{
    finder->inherited = inherited != SKIP_NONE ? inherited : node->skip_reason;
    finder->brackets = brackets;
    for (enum capture capture = 0; capture < CAPTURE_COUNT; capture++)
        finder->attempts[capture] = (struct attempt){0};
    for (finder->criterion = 0; finder->criterion < CRITERION_COUNT; finder->criterion++)
        if (finder->criterion == CRITERION_user || criteria_has(finder->options->criteria, finder->criterion))
            visitors[finder->criterion](finder, node);

    for (enum capture capture = 0; capture < CAPTURE_COUNT; capture++) {
        struct site *site = finder->attempts[capture].site;
        if (!site || site->labels.count == 0)
            continue;
        LIST_PUSH(finder->arena, *finder->sites, site);
        brackets += brackets_added(site);
        if (site->decision)
            count_skippable(finder->tally, site->decision);
    }
    inherited = finder->inherited;
    for (uint32_t i = 0; i < node->child_count; i++) {
        /* Only the right operand of an arithmetic operator is inside both of its brackets. */
        const struct site *site =
            finder->sites->count > 0 ? finder->sites->items[finder->sites->count - 1] : NULL;
        bool is_shallow = i == 0 && site && site->node == node && site->capture == CAPTURE_OPERANDS;
        visit(finder, node->children[i], inherited, brackets - is_shallow);
    }
}

static uint32_t deepest_brackets(const struct source *source, struct span span)
{
    uint32_t depth = 0, deepest = 0;
    for (uint32_t i = span.first; i < span.end; i++) {
        char first = source->text.bytes[source->tokens.items[i].offset];
        depth += first == '(' || first == '{';
        depth -= (first == ')' || first == '}') && depth > 0;
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest;
}

/* What the tree lacks or has wrong may have had candidates of any criterion, so none may seem to be labelled
 * whole.
 */
static void count_unseen(struct finder *finder)
{
    for (finder->criterion = 0; finder->criterion < CRITERION_COUNT; finder->criterion++)
        if (criteria_has(finder->options->criteria, finder->criterion) &&
            finder->criterion != CRITERION_user && finder->tally->criteria[finder->criterion].candidates == 0)
            finder_refuse(finder, finder->function->body, finder->function->body->skip_reason);
}

const struct criterion_tally *finder_run(struct arena *arena, const struct finder_options *options,
                                         function_list functions, site_list *sites, struct tally *tally)
{
    struct criterion_tally *totals = ARENA_ARRAY(arena, struct criterion_tally, functions.count);
    LIST_EACH (function, functions) {
        struct tally own = {0};
        struct finder finder = {.arena = arena,
                                .options = options,
                                .sites = sites,
                                .tally = &own,
                                .function = function,
                                .uses = {.arena = arena, .source = options->source, .function = function}};
        identity_enter(options->identity, function);
        visit(&finder, function->body, SKIP_NONE, deepest_brackets(options->source, function->body->span));
        if (function->body->skip_reason != SKIP_NONE && function->body->skip_reason != SKIP_NAKED)
            count_unseen(&finder);
        totals[function - functions.items] = tally_total(&own);
        tally_add(tally, &own);
    }
    return totals;
}
