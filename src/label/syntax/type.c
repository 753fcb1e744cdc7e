#include "label/syntax/type.h"

#include <stddef.h>

static const struct {
    const char *spelling, *letters;
} names[TYPE_KIND_COUNT] = {
    [TYPE_POINTER] = {"const volatile void *", "p"},
    [TYPE_FLOAT] = {"float", "f"},
    [TYPE_DOUBLE] = {"double", "d"},
    [TYPE_LONG_DOUBLE] = {"long double", "ld"},
    [TYPE_BOOL] = {"_Bool", "b"},
    [TYPE_CHAR] = {"char", "ch"},
    [TYPE_SIGNED_CHAR] = {"signed char", "sc"},
    [TYPE_UNSIGNED_CHAR] = {"unsigned char", "uc"},
    [TYPE_SHORT] = {"short", "s"},
    [TYPE_UNSIGNED_SHORT] = {"unsigned short", "us"},
    [TYPE_INT] = {"int", "i"},
    [TYPE_UNSIGNED] = {"unsigned", "u"},
    [TYPE_LONG] = {"long", "l"},
    [TYPE_UNSIGNED_LONG] = {"unsigned long", "ul"},
    [TYPE_LONG_LONG] = {"long long", "ll"},
    [TYPE_UNSIGNED_LONG_LONG] = {"unsigned long long", "ull"},
    [TYPE_INT128] = {"__int128", "w"},
    [TYPE_UNSIGNED_INT128] = {"unsigned __int128", "uw"},
};

bool type_is_integer(struct type type)
{
    return type.kind >= TYPE_BOOL;
}

bool type_is_floating(struct type type)
{
    return type.kind == TYPE_ODD_FLOATING || (type.kind >= TYPE_FLOAT && type.kind <= TYPE_LONG_DOUBLE);
}

bool type_is_spellable(struct type type)
{
    return names[type.kind].spelling != NULL;
}

const char *type_spelling(struct type type)
{
    return names[type.kind].spelling;
}

const char *type_letters(struct type type)
{
    return names[type.kind].letters;
}

struct type type_promoted(struct type type)
{
    if (!type_is_integer(type))
        return type;
    if (type.bits < 32)
        return INT_TYPE;
    return type;
}

struct type type_unsigned(struct type type)
{
    if (!type.is_signed)
        return type;
    /* From int upwards, each signed kind is followed by its unsigned one. */
    return (struct type){.kind = (uint8_t)(type.kind + 1), .bits = type.bits};
}

wide type_minimum(struct type type)
{
    return type.is_signed ? -type_maximum(type) - 1 : 0;
}

wide type_maximum(struct type type)
{
    return type.kind == TYPE_BOOL ? 1 : ((wide)1 << (type.bits - type.is_signed)) - 1;
}

uint64_t type_wrap(struct type type, uint64_t value)
{
    if (type.kind == TYPE_BOOL)
        return value != 0;
    if (type.bits >= 64)
        return value;
    uint64_t mask = (UINT64_C(1) << type.bits) - 1;
    bool is_negative = type.is_signed && (value & (mask ^ (mask >> 1))) != 0;
    return is_negative ? value | ~mask : value & mask;
}
