/* What we know about the flags of gcc and clang. */
#ifndef FINECOV_COMPILE_COMPILER_FLAGS_H
#define FINECOV_COMPILE_COMPILER_FLAGS_H

#include <stddef.h>

enum flag_role {
    FLAG_COMMON,       /* for every stage; so is any flag that the table does not have */
    FLAG_DIALECT,      /* the same, and libclang or the safety rules have to know it */
    FLAG_PREPROCESSOR, /* has done its work once the source is preprocessed */
    FLAG_DEPENDENCY,   /* shapes the dependency file, which describes the original source */
    FLAG_SEVERITY,     /* makes errors of warnings, which only the original source can earn */
    FLAG_TEXT,         /* changes nothing but the look of -E output */
    FLAG_ASSEMBLER,
    FLAG_LINKER,
    FLAG_FULL_RUN, /* is about the original source, and takes effect only in a full compile of it */
    FLAG_IGNORELIST,
    FLAG_OUTPUT,
    FLAG_LANGUAGE,
    FLAG_NO_LINK,    /* -c and -S */
    FLAG_NO_COMPILE, /* the call makes no code */
    FLAG_TOO_HARD,   /* the meaning of the source would be lost on the way */
};

enum flag_form {
    FORM_EXACT,
    FORM_PREFIX,         /* anything may follow in the same argument */
    FORM_NEXT,           /* the value is the next argument */
    FORM_JOINED_OR_NEXT, /* the value follows in the same argument, or else is the next */
};

struct flag_rule {
    const char *spelling;
    enum flag_form form;
    enum flag_role role;
};

extern const struct flag_rule flag_rules[];
extern const size_t flag_rule_count;

/* The rule with the longest spelling that fits the argument, or NULL. */
const struct flag_rule *flag_find(const char *argument);

#endif
