#include "compile/parse/pragmas.h"

#include <string.h>

enum binding { BINDS_NOTHING, BINDS_STATEMENT, BINDS_PARALLEL_CODE, BINDS_RIGID_CODE };

/* The first row that matches counts. */
static const struct {
    const char *words;
    enum binding binding;
} pragmas[] = {
    {"omp barrier", BINDS_NOTHING},      {"omp flush", BINDS_NOTHING},
    {"omp taskwait", BINDS_NOTHING},     {"omp taskyield", BINDS_NOTHING},
    {"omp cancel", BINDS_NOTHING},       {"omp cancellation", BINDS_NOTHING},
    {"omp declare", BINDS_NOTHING},      {"omp threadprivate", BINDS_NOTHING},
    {"omp", BINDS_PARALLEL_CODE},        {"acc", BINDS_RIGID_CODE},
    {"GCC unroll", BINDS_STATEMENT},     {"GCC ivdep", BINDS_STATEMENT},
    {"GCC novector", BINDS_STATEMENT},   {"clang loop", BINDS_STATEMENT},
    {"unroll", BINDS_STATEMENT},         {"nounroll", BINDS_STATEMENT},
    {"unroll_and_jam", BINDS_STATEMENT}, {"nounroll_and_jam", BINDS_STATEMENT},
};

static bool mentions(const struct source *source, uint32_t index, const char *word)
{
    const struct token *token = &source->tokens.items[index];
    return memmem(source->text.bytes + token->offset, token->length, word, strlen(word)) != NULL;
}

static enum binding binding_of(const struct source *source, uint32_t index)
{
    /* These prescribe the statements inside, move them to a device, or want every variable listed. */
    static const char *const rigid_words[] = {"atomic", "sections", "target", "teams", "default", "scan"};
    enum binding binding = BINDS_NOTHING;
    for (size_t i = COUNT_OF(pragmas); i-- > 0;)
        if (source_is_pragma(source, index, pragmas[i].words))
            binding = pragmas[i].binding;
    for (size_t i = 0; i < COUNT_OF(rigid_words) && binding == BINDS_PARALLEL_CODE; i++)
        if (mentions(source, index, rigid_words[i]))
            binding = BINDS_RIGID_CODE;
    return binding;
}

/* The headers must keep their canonical form, and nothing may come between the loops of a nest. */
static void mark_parallel_loop(struct node *loop, bool is_nest)
{
    for (uint32_t i = 0; i < loop->child_count; i++)
        if (loop->children[i]->role != ROLE_BODY)
            loop->children[i]->skip_reason = SKIP_OPENMP;
    struct node *body = node_part(loop, ROLE_BODY), *inner = body;
    while (inner->kind == NODE_BLOCK && inner->child_count == 1)
        inner = inner->children[0];
    if (is_nest && inner->kind == NODE_FOR) {
        inner->is_pinned = true;
        mark_parallel_loop(inner, true);
    } else {
        body->is_parallel = true;
    }
}

void pragmas_bind(const struct source *source, struct node *statement)
{
    const struct token *tokens = source->tokens.items;
    uint32_t first = statement->span.first;
    while (first + 1 < statement->span.end && tokens[first].kind == TOKEN_DIRECTIVE)
        first++;
    statement->span.first = first;
    enum binding strongest = BINDS_NOTHING;
    bool is_nest = false;
    for (uint32_t i = first - 1; i < first && tokens[i].kind == TOKEN_DIRECTIVE; i--) {
        enum binding binding = binding_of(source, i);
        if (binding == BINDS_NOTHING)
            continue;
        statement->span.first = i;
        strongest = binding > strongest ? binding : strongest;
        is_nest |=
            mentions(source, i, "collapse") || mentions(source, i, "ordered") || mentions(source, i, "tile");
    }
    if (strongest == BINDS_PARALLEL_CODE && statement->kind == NODE_FOR)
        mark_parallel_loop(statement, is_nest);
    else if (strongest == BINDS_PARALLEL_CODE && statement->kind == NODE_BLOCK)
        statement->is_parallel = true;
    else if (strongest >= BINDS_PARALLEL_CODE)
        statement->skip_reason = SKIP_OPENMP;
}
