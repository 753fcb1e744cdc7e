#include "compile/parse/accounting.h"

/* The first token from here on that is no pragma and no part of an attribute. */
static uint32_t skip_decoration(const struct source *source, uint32_t at, uint32_t end)
{
    for (; at < end; at++) {
        if (SOURCE_TOKEN_IS_ONE_OF(source, at, "__attribute__", "__attribute"))
            at = source_closing(source, at + 1);
        else if (source_token_is(source, at, "[") && source_token_is(source, at + 1, "["))
            at = source_closing(source, at);
        else if (source->tokens.items[at].kind != TOKEN_DIRECTIVE &&
                 !source_token_is(source, at, "__extension__"))
            break;
    }
    return at;
}

/* Those that none of its children has. */
static uint32_t count_own_tokens(const struct source *source, const struct node *node)
{
    uint32_t count = 0, at = node->span.first;
    for (uint32_t i = 0; i <= node->child_count; i++) {
        uint32_t end = i < node->child_count ? node->children[i]->span.first : node->span.end;
        for (at = skip_decoration(source, at, end); at < end; at = skip_decoration(source, at + 1, end))
            count++;
        at = i < node->child_count ? node->children[i]->span.end : at;
    }
    return count;
}

/* 0 for a kind that has no limit. A brace may be spelt as two tokens, and a label may have an empty
 * statement. */
static uint32_t most_own_tokens(const struct node *node)
{
    static const uint8_t counts[NODE_OPAQUE + 1] = {
        [NODE_BLOCK] = 4,  [NODE_EMPTY] = 1,   [NODE_EXPRESSION_STATEMENT] = 1,
        [NODE_WHILE] = 3,  [NODE_DO] = 5,      [NODE_FOR] = 5,
        [NODE_SWITCH] = 3, [NODE_DEFAULT] = 3, [NODE_LABEL] = 3,
        [NODE_GOTO] = 3,   [NODE_BREAK] = 2,   [NODE_CONTINUE] = 2,
        [NODE_RETURN] = 2};
    if (node->kind == NODE_IF)
        return node->child_count + 1;
    return node->kind == NODE_CALL ? node->child_count + (node->child_count == 1) : counts[node->kind];
}

/* The extent of such a declarator may end before the sign, or after the value. */
static bool has_lost_value(const struct source *source, const struct node *declarator)
{
    if (node_part(declarator, ROLE_VALUE))
        return false;
    for (uint32_t at = declarator->span.first; at <= declarator->span.end; at++) {
        if (source_token_is(source, at, "="))
            return true;
        at = SOURCE_TOKEN_IS_ONE_OF(source, at, "(", "[") ? source_closing(source, at) : at;
    }
    return false;
}

bool accounting_is_complete(const struct source *source, const struct node *node)
{
    uint32_t most = most_own_tokens(node);
    bool is = node->kind == NODE_DECLARATOR ? !has_lost_value(source, node)
                                            : most == 0 || count_own_tokens(source, node) <= most;
    for (uint32_t i = 0; i < node->child_count && is; i++)
        is = accounting_is_complete(source, node->children[i]);
    return is;
}

static bool is_called_keyword(const struct source *source, uint32_t token)
{
    return source_token_is_typeof(source, token) ||
           SOURCE_TOKEN_IS_ONE_OF(source, token, "__attribute__", "__attribute", "__declspec", "_Atomic",
                                  "_BitInt", "_Alignas", "alignas", "asm", "__asm", "__asm__",
                                  "_Static_assert", "static_assert");
}

/* A body is a brace after a declarator with parameters, or after their old-style declarations. */
definition_site_list accounting_find_definitions(struct arena *arena, const struct source *source)
{
    definition_site_list found = {0};
    struct definition_site next = {0};
    uint32_t start = 0;
    bool has_name = false, has_value = false;
    for (uint32_t at = 0; at < source->tokens.count; at++) {
        const struct token *token = &source->tokens.items[at];
        char first = source->text.bytes[token->offset];
        if (token->kind == TOKEN_WORD && source_token_is(source, at + 1, "(") &&
            !source_token_is(source, at + 2, "*")) {
            if (!has_name && !is_called_keyword(source, at))
                next = (struct definition_site){.name = at, .span.first = start};
            has_name |= !is_called_keyword(source, at);
            at = source_closing(source, at + 1);
        } else if (first == '=') {
            has_value = true;
        } else if (first == ';' || first == '{') {
            bool is_body = first == '{' && (at == start || (has_name && !has_value)) && next.name > 0;
            next.body = (struct span){at, first == '{' ? source_closing(source, at) + 1 : at + 1};
            at = next.body.end - 1;
            next.span.end = next.body.end;
            if (is_body)
                LIST_PUSH(arena, found, next);
            if (is_body || first == ';') {
                start = at + 1;
                has_name = has_value = false;
            }
        }
    }
    return found;
}
