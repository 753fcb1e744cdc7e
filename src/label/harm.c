#include "label/harm.h"

#include "base/list.h"
#include "base/text.h"

static const struct {
    const char *variant;
    enum harm harm;
} harms[] = {
    {"zero divisor", HARM_BAD_OPERAND},   {"negative shift", HARM_BAD_OPERAND},
    {"long shift", HARM_BAD_OPERAND},     {"negative length", HARM_BAD_OPERAND},
    {"past the end", HARM_BAD_OPERAND},   {"before the start", HARM_BAD_OPERAND},
    {"overflow", HARM_OVERFLOW},          {"underflow", HARM_OVERFLOW},
    {"wraps up", HARM_OVERFLOW},          {"wraps down", HARM_OVERFLOW},
    {"shifts a negative", HARM_OVERFLOW}, {"huge length", HARM_OVERFLOW},
};

enum harm harm_of(const char *criterion, const char *variant)
{
    for (size_t i = 0; i < COUNT_OF(harms) && string_equals(criterion, "fault"); i++)
        if (string_equals(variant, harms[i].variant))
            return harms[i].harm;
    return HARM_NONE;
}
