#include "compile/user/placement.h"

#include "base/path.h"
#include "compile/criteria/safety.h"
#include "compile/parse/insertion.h"

#include <stdlib.h>
#include <string.h>

struct search {
    const struct source *source;
    uint32_t file, line;
    const struct node *starting, *spanning;
};

static bool names_file(const char *wanted, const char *path)
{
    size_t length = strlen(path), wanted_length = strlen(wanted);
    return string_ends_with(path, wanted) &&
           (length == wanted_length || (wanted[0] != '/' && path[length - wanted_length - 1] == '/'));
}

static uint32_t first_word(const struct source *source, struct span span)
{
    while (span.first + 1 < span.end && source->tokens.items[span.first].kind == TOKEN_DIRECTIVE)
        span.first++;
    return span.first;
}

static bool holds_line(const struct search *search, struct span span)
{
    const struct token *first = &search->source->tokens.items[first_word(search->source, span)],
                       *last = &search->source->tokens.items[span.end - 1];
    return first->file == search->file && first->line <= search->line && last->file == search->file &&
           search->line <= last->line;
}

static bool is_labelled(const struct node *node)
{
    return node->kind == NODE_CASE || node->kind == NODE_DEFAULT || node->kind == NODE_LABEL;
}

/* A line may also lie further down in a statement, or in its header. */
static void find_statement(struct search *search, const struct node *node)
{
    if (search->starting)
        return;
    const struct token *first = &search->source->tokens.items[first_word(search->source, node->span)];
    bool is_statement = !node_is_expression(node) && node->kind != NODE_DECLARATOR &&
                        node->kind != NODE_BLOCK && node->role != ROLE_START;
    if (is_statement && first->file == search->file && first->line == search->line)
        search->starting = node;
    else if (is_statement && !is_labelled(node) && holds_line(search, site_span(node)))
        search->spanning = node;
    for (uint32_t i = 0; i < node->child_count; i++)
        find_statement(search, node->children[i]);
}

static enum skip reason_before(const struct node *statement)
{
    enum skip skip_reason = statement->is_pinned ? SKIP_OPENMP : SKIP_NONE;
    for (const struct node *node = statement; node; node = node->parent)
        skip_reason = node->skip_reason != SKIP_NONE ? node->skip_reason : skip_reason;
    return skip_reason;
}

static bool needs_braces(const struct node *statement)
{
    const struct node *parent = statement->parent;
    while (is_labelled(parent))
        parent = parent->parent;
    return parent->kind != NODE_BLOCK;
}

/* Code that this file does not see, as in a header that is included without its implementation, is not
 * counted. */
static void place(struct arena *arena, struct search search, function_list functions, struct request *request,
                  struct placements *placements, struct criterion_tally *tally)
{
    enum skip skip_reason = search.file == 0 ? SKIP_NO_STATEMENT : SKIP_NONE;
    LIST_EACH (function, functions) {
        if (!holds_line(&search, function->span))
            continue;
        skip_reason =
            function->body->skip_reason != SKIP_NONE ? function->body->skip_reason : SKIP_NO_STATEMENT;
        search.starting = search.spanning = NULL;
        find_statement(&search, function->body);
        const struct node *statement = search.starting ? search.starting : search.spanning;
        while (statement && is_labelled(statement))
            statement = statement->child_count > 0 ? statement->children[0] : NULL;
        skip_reason = statement ? reason_before(statement) : skip_reason;
        request->has_matched |= statement != NULL;
        if (statement && skip_reason == SKIP_NONE)
            LIST_PUSH(arena, placements->list,
                      (struct placement){.request = request,
                                         .statement = statement->span,
                                         .needs_braces = needs_braces(statement)});
    }
    tally->candidates += skip_reason != SKIP_NONE;
    tally->skipped[skip_reason] += skip_reason != SKIP_NONE;
}

static int compare_placements(const void *left, const void *right)
{
    const struct placement *one = left, *other = right;
    return one->statement.first != other->statement.first
               ? (one->statement.first > other->statement.first ? 1 : -1)
               : (one->request > other->request) - (one->request < other->request);
}

struct placements placements_find(struct arena *arena, const struct source *source, function_list functions,
                                  struct requests *requests, struct criterion_tally *tally)
{
    struct placements placements = {.requests = requests};
    for (uint32_t file = 0; file < source->files.count && requests->list.count > 0; file++) {
        const char *name = source->files.items[file].name, *path = path_absolute(arena, name);
        LIST_EACH (request, requests->list)
            if (names_file(request->file, path) || names_file(request->file, name))
                place(arena, (struct search){.source = source, .file = file, .line = request->line},
                      functions, request, &placements, tally);
    }
    if (placements.list.count > 0)
        qsort(placements.list.items, placements.list.count, sizeof *placements.list.items,
              compare_placements);
    return placements;
}

void placements_insert(struct arena *arena, struct placements *placements, struct source *source)
{
    insertion_list insertions = {0};
    LIST_EACH (placement, placements->list) {
        const char *text = string_format(arena, "%s(void)sizeof(" USER_LABEL_MARK "[!(%s)]); ",
                                         placement->needs_braces ? "{ " : "", placement->predicate);
        LIST_PUSH(arena, insertions,
                  (struct insertion){
                      .token = placement->statement.first, .text = text, .result = &placement->inserted});
        if (placement->needs_braces)
            LIST_PUSH(
                arena, insertions,
                (struct insertion){.token = placement->statement.end - 1, .is_after = true, .text = " }"});
    }
    insertions_apply(arena, insertions, source);
}

static const struct node *find_label(const struct node *node, struct span span)
{
    if (node->span.end <= span.first || node->span.first >= span.end)
        return NULL;
    const struct node *label = node->kind == NODE_USER_LABEL ? node : NULL;
    for (uint32_t i = 0; i < node->child_count && !label; i++)
        label = find_label(node->children[i], span);
    return label;
}

bool placements_check(struct arena *arena, const struct placements *placements, const struct source *source,
                      function_list functions, complaint_list complaints, struct error *error)
{
    LIST_EACH (placement, placements->list)
        LIST_EACH (complaint, complaints)
            if (complaint->token >= placement->inserted.first && complaint->token < placement->inserted.end)
                return requests_refuse(
                    placements->requests, placement->request,
                    string_format(arena, "the predicate does not compile (%s)", complaint->message),
                    "use only what is declared before that line", error);
    LIST_EACH (placement, placements->list) {
        const struct node *label = NULL;
        LIST_EACH (function, functions)
            label = label || function->body->skip_reason == SKIP_UNPARSED
                        ? label
                        : find_label(function->body, placement->inserted);
        if (!label)
            return requests_refuse(placements->requests, placement->request,
                                   "the function does not compile with a label here", "choose another line",
                                   error);
        enum skip skip_reason = safety_check_argument(label->arguments[0], source);
        if (skip_reason != SKIP_NONE)
            return requests_refuse(
                placements->requests, placement->request,
                skip_reason == SKIP_EFFECTS
                    ? (label->arguments[0]->effects & EFFECT_CALLS
                           ? "the predicate has side effects, or calls what is not declared pure"
                           : "the predicate has side effects")
                : skip_reason == SKIP_NESTING ? "the predicate is too long"
                                              : skip_meaning(skip_reason),
                "only read and compare integers and pointers, and call only pure functions such as strlen",
                error);
    }
    return true;
}
