/* Walks the trees, shows each node to each criterion, and keeps the sites and the counts. */
#ifndef FINECOV_COMPILE_CRITERIA_FINDER_H
#define FINECOV_COMPILE_CRITERIA_FINDER_H

#include "compile/criteria/tally.h"
#include "compile/criteria/uses.h"
#include "label/criteria.h"
#include "label/identity.h"
#include "label/label.h"

struct finder_options {
    criteria_set criteria;
    const struct source *source;
    const struct dialect *dialect;
    struct identity *identity;
    const bool *is_excluded; /* for each token, or NULL */
    bool has_memory_labels;  /* else they are only counted */
};

/* Returns the labels and the skipped candidates of each function. */
const struct criterion_tally *finder_run(struct arena *arena, const struct finder_options *options,
                                         function_list functions, site_list *sites, struct tally *tally);

/* The rest is for the criteria. */

struct finder;

#define ROW(name, summary) void criterion_##name(struct finder *finder, const struct node *node);
CRITERIA(ROW)
#undef ROW

struct arena *finder_arena(const struct finder *finder);

/* Of the function that is being visited. */
struct uses *finder_uses(struct finder *finder);

/* Counts the node as a candidate. Returns its site, or NULL after counting the reason why it cannot have one.
 */
const struct site *finder_candidate(struct finder *finder, const struct node *node, enum capture capture);

/* The same for a candidate that is part of the decision or the call at `root`, and shares its site. */
const struct site *finder_candidate_within(struct finder *finder, const struct node *root,
                                           enum capture capture, const struct node *part);

/* Counts the node as a candidate that its criterion cannot label. */
void finder_refuse(struct finder *finder, const struct node *node, enum skip reason);

/* Gives the latest candidate a label, which the caller may add to until the next call. NULL if a sanitizer
 * forbids it. The variant must live as long as the arena. */
struct label *finder_label(struct finder *finder, const char *variant, const struct predicate *predicate);

/* Counts a label of the latest candidate that a sanitizer forbids. */
void finder_drop_label(struct finder *finder);

/* Counts the latest candidate as having fewer labels than its criterion would like. */
void finder_note_capped(struct finder *finder);

#endif
