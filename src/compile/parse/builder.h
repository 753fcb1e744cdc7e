/* Shared by the files that turn libclang's cursors into nodes. Private to syntax/. */
#ifndef FINECOV_COMPILE_PARSE_BUILDER_H
#define FINECOV_COMPILE_PARSE_BUILDER_H

#include "compile/parse/type_tests.h"
#include "label/syntax/tree.h"

#include <clang-c/Index.h>

/* libclang reads this many bytes of our own before the source. */
enum { BUILDER_PREFIX_BYTES = 4096 };

/* What a call to a function may do. */
struct callee {
    const char *name;
    unsigned effects;
    bool never_returns;
    bool is_type_guessed;
    bool is_unknown_builtin; /* one that only the real compiler knows */
};

struct builder {
    struct arena *arena;
    struct arena *scratch; /* for cursors; freed after each function */
    const struct source *source;
    bool is_clang; /* the real compiler */
    struct map variables, callees;
    LIST(uint32_t) weak_pragmas;
    LIST(struct span) disputed; /* declarations at file scope whose types gcc may see otherwise */
    struct type_tests type_tests;
    struct function *function;
    enum skip trouble; /* why the function cannot be labelled */
    uint32_t depth;
    uint32_t short_choice_depth; /* the most `a ?: b` that nest in an `a`, of those just built */
    bool is_too_deep;
};

typedef LIST(CXCursor) cursor_list;
typedef LIST(struct node *) node_list;

/* builder.c */
cursor_list builder_children(struct builder *builder, CXCursor cursor);
uint32_t builder_offset(CXSourceLocation location);
uint32_t builder_offset_in_source(unsigned offset); /* 0 for one in the prefix */
struct span builder_span(const struct builder *builder, CXCursor cursor);
const char *builder_name(struct arena *arena, CXCursor cursor);
struct node *builder_node(struct builder *builder, enum node_kind kind, struct span span);

/* Gives the node these children, and notes trouble if they do not lie side by side within it. */
void builder_adopt(struct builder *builder, struct node *node, struct node *const *children, size_t count);

/* Call before building a node's children. If it returns false, do not build them; else decrement `depth`
 * after. */
bool builder_descend(struct builder *builder);

/* build_declaration.c */
struct type build_type(CXType type);
bool build_is_volatile(CXType type);
bool build_has_attribute(struct builder *builder, CXCursor declaration, const char *name);
bool build_has_attribute_with(struct builder *builder, CXCursor declaration, const char *name,
                              const char *argument);
struct variable *build_variable(struct builder *builder, CXCursor declaration);
void build_global(struct builder *builder, CXCursor declaration);
const struct callee *build_callee(struct builder *builder, CXCursor declaration);

/* disputes.c. Call this once, with the declarations at file scope. */
void disputes_find(struct builder *builder, cursor_list declarations);

/* Whether gcc may find other types than libclang in a declaration, or in a function's body. */
bool disputes_touch(const struct builder *builder, CXCursor cursor);

/* build_constant.c: makes the node a constant leaf if its children allow, and finds the value of one. */
void build_fold(struct node *node, CXCursor cursor);
void build_evaluate(struct node *node, CXCursor cursor);

/* The same for the read of a const integer variable, which compilers fold though C does not call it constant.
 */
void build_fold_const(struct node *node, CXCursor cursor, CXType type);

/* For sizeof and its like: a constant if libclang finds a value, else opaque, with operands that get no
 * labels. */
void build_constant_or_opaque(struct builder *builder, struct node *node, CXCursor cursor, cursor_list parts);

/* Whether the cursor is the size of a variable-length array. */
bool build_is_variable_size(struct builder *builder, CXCursor cursor);

/* build_expression.c and build_statement.c */
struct node *build_expression(struct builder *builder, CXCursor cursor);
struct node *build_statement(struct builder *builder, CXCursor cursor);

/* build_builtin.c: calls, and the constructs that libclang does not expose. */
void build_call(struct builder *builder, struct node *node, CXCursor cursor, cursor_list parts);
void build_generic(struct builder *builder, struct node *node, CXCursor cursor, cursor_list parts);
bool build_user_label(struct builder *builder, struct node *node, CXCursor cursor);
void build_unexposed(struct builder *builder, struct node *node, CXCursor cursor, cursor_list parts);

/* Adopts those of the cursors that are expressions, in source order. */
void build_operands(struct builder *builder, struct node *node, cursor_list parts, enum skip skip_reason);

#endif
