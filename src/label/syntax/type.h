/* C's types, as far as labels need to know them. Enumerations appear as their underlying types. */
#ifndef FINECOV_LABEL_SYNTAX_TYPE_H
#define FINECOV_LABEL_SYNTAX_TYPE_H

#include <stdbool.h>
#include <stdint.h>

enum type_kind {
    TYPE_OTHER, /* void, functions, and whatever is not listed */
    TYPE_RECORD,
    TYPE_ARRAY,
    TYPE_VECTOR,
    TYPE_COMPLEX,
    TYPE_ODD_INTEGER,  /* _BitInt */
    TYPE_ODD_FLOATING, /* _Float16, __float128 */
    TYPE_POINTER,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_LONG_DOUBLE,
    TYPE_BOOL,
    TYPE_CHAR,
    TYPE_SIGNED_CHAR,
    TYPE_UNSIGNED_CHAR,
    TYPE_SHORT,
    TYPE_UNSIGNED_SHORT,
    TYPE_INT,
    TYPE_UNSIGNED,
    TYPE_LONG,
    TYPE_UNSIGNED_LONG,
    TYPE_LONG_LONG,
    TYPE_UNSIGNED_LONG_LONG,
    TYPE_INT128,
    TYPE_UNSIGNED_INT128,
    TYPE_KIND_COUNT
};

struct type {
    uint8_t kind;   /* enum type_kind */
    uint8_t bits;   /* of an integer; for a bit-field, its width */
    bool is_signed; /* of an integer */
};

/* Holds any value of up to 64 bits, signed or not. */
__extension__ typedef __int128 wide;

#define INT_TYPE ((struct type){.kind = TYPE_INT, .bits = 32, .is_signed = true})

/* The standard integer types and __int128. */
bool type_is_integer(struct type type);
bool type_is_floating(struct type type);

/* Whether a temporary can be declared for it. */
bool type_is_spellable(struct type type);
const char *type_spelling(struct type type);

/* A few letters for the names of temporaries, different for each spellable type. */
const char *type_letters(struct type type);

/* After the integer promotions (C17 6.3.1.1), which also apply to bit-fields. */
struct type type_promoted(struct type type);

/* The unsigned counterpart of a promoted integer type. */
struct type type_unsigned(struct type type);

/* Of an integer type of at most 64 bits. */
wide type_minimum(struct type type);
wide type_maximum(struct type type);

/* An integer of at most 64 bits, converted to the type and then extended by its sign. */
uint64_t type_wrap(struct type type, uint64_t value);

#endif
