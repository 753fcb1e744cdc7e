/* The state of one pass over a function, shared by the walk_ files. Forward jumps are merged as the pass
 * goes. For backward ones, each head has a guess, which the pass checks and weakens; passes repeat until all
 * guesses hold. */
#ifndef FINECOV_COMPILE_PRUNE_WALK_H
#define FINECOV_COMPILE_PRUNE_WALK_H

#include "base/map.h"
#include "compile/prune/flow.h"
#include "compile/prune/locals.h"

struct binding {
    const struct local *local;
    struct term *term;
    const struct node *origin;
};

/* A zeroed one is unreachable. The array of bindings is never changed, so copies share it. */
struct path {
    bool is_live;
    struct dead_end dead_end;
    const struct fact *guards;
    const struct binding *const *bindings; /* by slot; NULL where the value may be anything, even undefined */
};

struct jump_targets {
    struct path *after_break, *after_continue;
    struct switch_entry *in_switch;
};

struct known_read {
    const struct node *lvalue;
    struct term *term;
};

struct walk {
    const struct function *function;
    const struct map *results;
    struct locals locals;
    struct arena *lasting; /* for all passes */
    struct map heads;      /* by node, or by the name of a label */
    LIST(struct head *) all_heads;
    unsigned pass;
    bool has_weakened, runs_off_end;

    struct facts facts;
    struct observation *observations;
    const struct binding *const *no_bindings;
    struct map labels;
    struct jump_targets targets;
    bool remembers_reads;
    LIST(struct known_read) reads;
    uint32_t tainted_tests, guarded_values; /* counts that tell whether an expression had any */
};

/* walk_path.c */
const struct binding *path_binding(const struct path *path, const struct local *local);
void path_bind(struct walk *walk, struct path *path, struct binding binding);
void path_assume(struct walk *walk, struct path *path, struct term *truth, const struct node *test,
                 bool value);

/* For many bindings at once: gives the path an array of its own, and makes what goes into a slot. */
const struct binding **path_own_bindings(struct walk *walk, struct path *path);
const struct binding *path_keep(struct walk *walk, struct binding binding);

/* A live path on which nothing is known. */
struct path path_from_anywhere(const struct walk *walk);

/* A term for a value that is `one` on the first path and `other` on the second. Both are live. */
struct term *path_either(struct walk *walk, const struct path *first, struct term *one,
                         const struct path *second, struct term *other);

/* Makes `path` hold for both. `place` is where they meet. */
void path_merge(struct walk *walk, struct path *path, const struct path *other, const struct node *place);

/* walk_head.c: a loop, or a label with a goto after it. */
struct head *head_of(struct walk *walk, const struct node *node);

/* Weakens the path that enters the head from above by what is guessed of the jumps back. */
void head_enter(struct walk *walk, struct head *head, struct path *path);

/* Checks the guess against a jump back from this node. */
void head_jump_back(struct walk *walk, struct head *head, const struct path *path, const struct node *from);

/* After a pass whose guesses held: guesses the bounds that it saw. Returns whether any are tighter. */
bool heads_tighten(struct walk *walk);

/* walk_expression.c: the value as converted, or NULL. */
struct term *walk_expression(struct walk *walk, const struct node *node, struct path *path);
void walk_children(struct walk *walk, const struct node *node, struct path *path);

/* Leaves in `path` what holds if the test is true. */
struct term *walk_test(struct walk *walk, const struct node *node, struct path *path, struct path *if_false);

/* walk_statement.c */
void walk_statement(struct walk *walk, const struct node *node, struct path *path);

/* flow.c: notes that control gets to the node. */
struct observation *walk_observe(struct walk *walk, const struct node *node, const struct path *path);

#endif
