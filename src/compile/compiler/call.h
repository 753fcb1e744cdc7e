/* A compiler's command line, understood. */
#ifndef FINECOV_COMPILE_COMPILER_CALL_H
#define FINECOV_COMPILE_COMPILER_CALL_H

#include "base/list.h"
#include "compile/compiler/flags.h"

enum input_kind {
    INPUT_NONE, /* the argument is a flag */
    INPUT_C,
    INPUT_PREPROCESSED, /* C that has lost the macros that say which compiler it is for */
    INPUT_CXX,
    INPUT_OTHER_SOURCE, /* assembly, a header, another language */
    INPUT_LINKED,
};

/* A flag with its value, or an input file. */
struct argument {
    const char *word;
    const char *value; /* the next word, if the flag takes it */
    enum flag_role role;
    enum input_kind input;
    const char *language; /* of an input: what -x has set, or NULL */
    bool is_from_file;    /* it came out of a response file */
};

struct call {
    LIST(struct argument) arguments; /* with response files expanded */
    string_list response_files;
    const char *output;   /* NULL without -o */
    const char *too_hard; /* the first such flag, or NULL */
    bool makes_code;      /* false for a query, -E and the like, and for a call that must be wrong */
    bool links;
    bool writes_assembly;
};

/* `is_cxx_driver`: the compiler takes .c files for C++, as g++ does. */
struct call call_parse(struct arena *arena, string_list words, bool is_cxx_driver);

/* The words with response files expanded. */
string_list call_expand(struct arena *arena, string_list words);

bool call_has_role(const struct call *call, enum flag_role role);
bool call_has_input(const struct call *call, enum input_kind input);

/* Whether it also compiles something other than C source. */
bool call_is_mixed(const struct call *call);

/* The flags that dialect_detect wants. */
string_list call_dialect_flags(struct arena *arena, const struct call *call);

/* The object, assembly or program files that the call writes. */
string_list call_outputs(struct arena *arena, const struct call *call);

#endif
