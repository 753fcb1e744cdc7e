#include "compile/parse/builder.h"

#include "compile/parse/parse.h"

struct gathering {
    struct arena *arena;
    cursor_list cursors;
};

static enum CXChildVisitResult gather(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    struct gathering *gathering = data;
    LIST_PUSH(gathering->arena, gathering->cursors, cursor);
    return CXChildVisit_Continue;
}

cursor_list builder_children(struct builder *builder, CXCursor cursor)
{
    struct gathering gathering = {.arena = builder->scratch};
    clang_visitChildren(cursor, gather, &gathering);
    return gathering.cursors;
}

uint32_t builder_offset_in_source(unsigned offset)
{
    return offset > BUILDER_PREFIX_BYTES ? offset - BUILDER_PREFIX_BYTES : 0;
}

uint32_t builder_offset(CXSourceLocation location)
{
    unsigned offset = 0;
    clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
    return builder_offset_in_source(offset);
}

struct span builder_span(const struct builder *builder, CXCursor cursor)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    return (struct span){source_token_at(builder->source, builder_offset(clang_getRangeStart(extent))),
                         source_token_at(builder->source, builder_offset(clang_getRangeEnd(extent)))};
}

const char *builder_name(struct arena *arena, CXCursor cursor)
{
    CXString spelling = clang_getCursorSpelling(cursor);
    const char *bytes = clang_getCString(spelling);
    const char *name = arena_string(arena, bytes ? bytes : "");
    clang_disposeString(spelling);
    return name;
}

struct node *builder_node(struct builder *builder, enum node_kind kind, struct span span)
{
    struct node *node = ARENA_NEW(builder->arena, struct node);
    node->kind = kind;
    node->number = builder->function->node_count++;
    node->span = span;
    if (span.first >= span.end) {
        builder->trouble = SKIP_UNPARSED;
        node->span = builder->function->span;
    }
    return node;
}

void builder_adopt(struct builder *builder, struct node *node, struct node *const *children, size_t count)
{
    node->children = ARENA_ARRAY(builder->arena, struct node *, count);
    node->child_count = (uint32_t)count;
    uint32_t position = node->span.first;
    for (size_t i = 0; i < count; i++) {
        struct node *child = children[i];
        if (child->span.first < position || child->span.end > node->span.end)
            builder->trouble = SKIP_UNPARSED;
        position = child->span.end;
        child->parent = node;
        node->children[i] = child;
    }
}

bool builder_descend(struct builder *builder)
{
    if (builder->depth >= PARSE_DEEPEST_TREE) {
        builder->is_too_deep = true;
        return false;
    }
    builder->depth++;
    return true;
}
