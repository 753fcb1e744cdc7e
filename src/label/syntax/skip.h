/* Why a candidate site is left without labels. */
#ifndef FINECOV_LABEL_SYNTAX_SKIP_H
#define FINECOV_LABEL_SYNTAX_SKIP_H

/* The names appear in logs and in JSON, so they never change. */
#define SKIP_REASONS(ROW)                                                                                  \
    ROW(SKIP_EXCLUDED, "excluded", "left out by FINECOV_ALLOW or FINECOV_DENY")                            \
    ROW(SKIP_UNPARSED, "unparsed-function", "libclang does not understand the function")                   \
    ROW(SKIP_REJECTED, "rejected-function", "the compiler rejected the function once it had labels")       \
    ROW(SKIP_NAKED, "naked-function", "a naked function can hold nothing but assembly")                    \
    ROW(SKIP_ORDER, "evaluation-order",                                                                    \
        "one operand may write what the other reads, and gcc picks the order")                             \
    ROW(SKIP_RETURNS_TWICE, "returns-twice", "the expression calls setjmp, vfork or their kin")            \
    ROW(SKIP_CONSTANT, "decided-by-constants", "the compiler may rely on folding the decision away")       \
    ROW(SKIP_TYPE, "operand-type", "a vector, an unusual number type, or one that compilers disagree on")  \
    ROW(SKIP_STORE, "assignment-target", "the old value of the target cannot be read a second time")       \
    ROW(SKIP_OPENMP, "openmp", "an OpenMP or OpenACC pragma fixes the form of the code")                   \
    ROW(SKIP_ASSEMBLY, "asm-operand", "the constraint may need a constant or an lvalue")                   \
    ROW(SKIP_CONSTRUCT, "unknown-construct", "it is not known whether or how the expression is evaluated") \
    ROW(SKIP_NESTING, "nesting", "labels would nest deeper than the compiler can take")                    \
    ROW(SKIP_CONDITIONS, "too-many-conditions", "the decision has more than 128 conditions")               \
    ROW(SKIP_EFFECTS, "side-effects",                                                                      \
        "the user's predicate could write, or calls a function that is not pure")                          \
    ROW(SKIP_FLOATING, "floating-point", "the user's predicate could raise a floating-point flag")         \
    ROW(SKIP_RANGE, "value-range",                                                                         \
        "FINECOV_VALUES needs constant bounds, in order, for at most 1024 values")                         \
    ROW(SKIP_NO_STATEMENT, "no-statement", "FINECOV_LABELS names a line that has no statement")            \
    ROW(SKIP_SIZE, "unknown-size", "the size of the object that is accessed is not known there")           \
    ROW(SKIP_UNSANITIZED, "no-sanitize", "the function asks that its accesses to memory not be checked")   \
    ROW(SKIP_MODE, "needs-search-build", "only FINECOV_MODE=search can label accesses to memory")          \
    ROW(SKIP_SANITIZER, "sanitizer", "the sanitizer in use could report the label itself")

enum skip {
    SKIP_NONE,
#define ROW(constant, name, meaning) constant,
    SKIP_REASONS(ROW)
#undef ROW
        SKIP_COUNT
};

const char *skip_name(enum skip skip);
const char *skip_meaning(enum skip skip);

#endif
