/* Our own syntax tree: the evaluated code of each function, with types and the facts that safety rests on.
 * Unevaluated operands are absent, a constant expression is one leaf, and implicit conversions are folded
 * into the node that they convert. */
#ifndef FINECOV_LABEL_SYNTAX_TREE_H
#define FINECOV_LABEL_SYNTAX_TREE_H

#include "label/syntax/skip.h"
#include "label/syntax/source.h"
#include "label/syntax/type.h"

/* The macros of finecov.h expand to `(void)sizeof(MARK[...])`. */
#define USER_LABEL_MARK "\"finecov label\""
#define USER_VALUES_MARK "\"finecov values\""

enum node_kind {
    /* Statements. Their parts are told apart by role. */
    NODE_BLOCK,
    NODE_EMPTY,
    NODE_DECLARATION, /* of declarators */
    NODE_DECLARATOR,  /* of a local or a typedef: sizes of a variable-length array, then the initialiser */
    NODE_EXPRESSION_STATEMENT,
    NODE_IF,
    NODE_WHILE,
    NODE_DO,
    NODE_FOR,
    NODE_SWITCH,
    NODE_CASE,
    NODE_DEFAULT,
    NODE_LABEL,
    NODE_GOTO, /* without a name if it is computed */
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN,
    NODE_ASSEMBLY,

    /* Expressions. */
    NODE_CONSTANT,
    NODE_VARIABLE,
    NODE_FUNCTION,
    NODE_MEMBER, /* with `->` if the operand is a pointer */
    NODE_ELEMENT,
    NODE_DEREFERENCE,
    NODE_ADDRESS,
    NODE_PARENTHESES, /* also __extension__ */
    NODE_EXPECT,      /* __builtin_expect of a value whose truth it keeps */
    NODE_CAST,
    NODE_UNARY,
    NODE_BINARY,
    NODE_NOT,
    NODE_LOGICAL,
    NODE_COMMA,
    NODE_ASSIGNMENT, /* with the operator, if it is compound */
    NODE_INCREMENT,  /* ++ or -- */
    NODE_CHOICE,     /* ?: with three operands, or GNU's two */
    NODE_SELECTION,  /* an operand chosen at compile time; several, if we cannot tell which */
    NODE_CALL,
    NODE_STATEMENTS,  /* ({ ... }) */
    NODE_INITIALISER, /* a braced list, or a designator with its value */
    NODE_LITERAL,     /* a compound literal */
    NODE_USER_LABEL,  /* the sizeof that a macro of finecov.h expands to */
    NODE_OPAQUE,      /* anything else: it may do whatever a call may */
};

enum node_role { ROLE_OPERAND, ROLE_TEST, ROLE_BODY, ROLE_ELSE, ROLE_START, ROLE_STEP, ROLE_VALUE };

enum operation {
    OP_NONE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_AND,
    OP_OR,
    OP_NEGATE,
    OP_PLUS,
    OP_COMPLEMENT,
    OP_COUNT
};

/* What evaluating a node may do. Memory is every object but the locals whose address is never taken. */
enum effect {
    EFFECT_READS_MEMORY = 1 << 0,
    EFFECT_WRITES_MEMORY = 1 << 1,
    EFFECT_WRITES_LOCAL = 1 << 2,
    EFFECT_CALLS = 1 << 3,
    EFFECT_VOLATILE = 1 << 4, /* a volatile or atomic access */
    EFFECT_RETURNS_TWICE = 1 << 5,
    EFFECT_TEMPORARY = 1 << 6,     /* makes an object that an enclosing ({ }) would end early */
    EFFECT_NEEDS_LINKING = 1 << 7, /* calls a function that may be defined nowhere */
    EFFECTS_OF_ACTING = EFFECT_WRITES_MEMORY | EFFECT_WRITES_LOCAL | EFFECT_CALLS | EFFECT_VOLATILE,
};

struct variable {
    bool is_local; /* automatic, parameters included */
    bool is_parameter;
    bool is_escaped; /* a local whose address is taken, or may be */
    bool is_defined; /* of static storage, and defined in this file */
    bool is_elusive; /* weak, an alias or thread-local: there may be no plain object behind the name */
    bool has_flexible_member; /* which its initialiser may fill */
    uint32_t index;           /* among its function's locals */
};

struct node {
    struct node *parent;
    struct node **children; /* in source order, and never overlapping */
    uint32_t child_count;
    uint32_t number;     /* below its function's node_count */
    uint32_t elements;   /* of an array of known size, else 0 */
    uint32_t bit_offset; /* of a bit-field, in its structure */
    struct span span; /* a statement's includes its semicolon, and the pragmas and attributes bound to it */
    enum node_kind kind;
    enum node_role role;
    enum operation operation;
    enum skip skip_reason; /* no site at or below this node may get labels */
    struct type type;
    struct type converted; /* the type that the context converts it to */
    unsigned effects;      /* of the node and all below it */
    union {
        struct variable *variable; /* NODE_VARIABLE, NODE_DECLARATOR */
        const char *name;          /* NODE_MEMBER, NODE_FUNCTION, NODE_LABEL, NODE_GOTO */
        uint64_t value; /* NODE_CONSTANT, NODE_CASE with has_value: as converted, extended by its sign */
        struct node *
            *arguments; /* NODE_USER_LABEL, up to a NULL. They are no part of the program, so no children */
        uint64_t type_hash; /* NODE_CAST: tells pointer types apart */
    };
    const char *structure; /* NODE_MEMBER: the name of the structure or union that declares it, or "" */
    bool has_value : 1;
    bool has_truth : 1, is_true : 1; /* NODE_CONSTANT */
    bool is_unsettled : 1;           /* NODE_CONSTANT that the optimiser decides: __builtin_constant_p */
    bool is_doubtful : 1;        /* NODE_CONSTANT, NODE_SELECTION: the real compiler may find another value */
    bool is_read : 1;            /* an lvalue whose value is fetched */
    bool is_volatile : 1;        /* or atomic */
    bool is_unaddressable : 1;   /* a bit-field, or an element of a vector */
    bool is_type_uncertain : 1;  /* the real compiler may give it another type than libclang does */
    bool is_initialised : 1;     /* a local that surely has a value here, even if the condition is skipped */
    bool is_order_fragile : 1;   /* wrapping this node could change the order of unsequenced effects */
    bool has_order_conflict : 1; /* so could fixing the order of its operands */
    bool never_returns : 1;      /* NODE_CALL. Not __builtin_unreachable, which only says so */
    bool is_own : 1;             /* NODE_FUNCTION that this file defines, outside the system's headers */
    bool is_pinned : 1;          /* a statement before which nothing may be inserted */
    bool is_parallel : 1;        /* a statement that several threads may run in one call of the function */
};

struct function {
    const char *name;
    struct span span;
    struct node *body;
    uint32_t local_count, node_count;
    struct type result;
    bool is_private;         /* static, and the only function of its name */
    bool relies_on_inlining; /* inline, and may have no external definition */
    bool has_own_target;     /* the attribute `target` */
    bool is_unsanitized;     /* an attribute keeps AddressSanitizer out of it */
    bool has_hidden_jumps;   /* takes the address of a label, or uses asm goto */
};

typedef LIST(struct function) function_list;

/* A declaration of a function or a variable at file scope. */
struct global {
    const char *name;
    struct span span;
    bool is_function, is_private, is_definition;
};

typedef LIST(struct global) global_list;

const char *operation_spelling(enum operation operation);
bool operation_is_comparison(enum operation operation);
bool operation_is_shift(enum operation operation);

bool node_is_expression(const struct node *node);
bool node_is_lvalue(const struct node *node);
bool node_is_comparison(const struct node *node);

/* Whether it is a statement that does something: not a block, a label or a bare declaration. */
bool node_runs_code(const struct node *node);

/* An assignment, ++ or --. */
bool node_is_store(const struct node *node);

/* The expression that gives a ({ ... }) its value, or NULL. */
const struct node *node_result(const struct node *statements);

/* Whether its value may be that of a bit-field, and so be promoted by a width that its type does not show. */
bool node_yields_bit_field(const struct node *node);

/* The child with this role, or NULL. */
struct node *node_part(const struct node *node, enum node_role role);

const struct node *node_without_parentheses(const struct node *node);

/* Below parentheses and __builtin_expect. */
const struct node *node_core(const struct node *node);

/* The outermost of the parentheses and __builtin_expect around the node, or the node itself. */
const struct node *node_shell(const struct node *node);

/* The variable that an lvalue is, or is a `.` member of. NULL if a pointer or an index is involved. */
struct variable *node_variable(const struct node *node);

/* Whether the two expressions are written alike, up to parentheses, over the same variables. */
bool node_equals(const struct node *left, const struct node *right);

/* Whether the node's text means the same when it is repeated on one line: it declares nothing. */
bool node_is_repeatable(const struct source *source, const struct node *node);

#endif
