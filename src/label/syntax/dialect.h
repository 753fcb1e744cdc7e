/* What we know of the real compiler and its target, from its predefined macros and its flags. */
#ifndef FINECOV_LABEL_SYNTAX_DIALECT_H
#define FINECOV_LABEL_SYNTAX_DIALECT_H

#include "label/syntax/source.h"

enum architecture { ARCHITECTURE_X86_64, ARCHITECTURE_I386, ARCHITECTURE_AARCH64 };

/* The macro by which a campaign sets `avoids_asm`. */
#define DIALECT_NO_ASM "__FINECOV_NO_ASM"

struct dialect {
    enum architecture architecture;
    bool is_clang; /* which, unlike gcc, evaluates operands from left to right */
    bool is_c23;
    bool is_optimising;
    bool avoids_asm;           /* the body of a label is a store instead */
    bool has_excess_precision; /* x87 arithmetic: storing an intermediate result rounds it */
    bool checks_memory;        /* MemorySanitizer */
    bool checks_threads;       /* ThreadSanitizer */
    bool checks_accesses;      /* the checks of bounds and alignment in UndefinedBehaviorSanitizer */
    bool checks_defined_code;  /* sanitizers that report what C allows, such as unsigned wrap-around */
    string_list parser_flags;  /* that make libclang read the text as the real compiler does */
};

/* `flags` are the compiler's flags that bear on types, syntax or sanitizers. Fails for a target or a pragma
 * that cannot be labelled faithfully. */
bool dialect_detect(struct arena *arena, const struct source *source, string_list flags,
                    struct dialect *dialect, struct error *error);

#endif
