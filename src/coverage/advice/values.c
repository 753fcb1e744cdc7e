#include "coverage/advice/values.h"

#include "label/predicate.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static operand_list of_access(struct arena *arena, const struct closest_row *closest)
{
    static const char *const texts[] = {"offset", "size", "object size"};
    operand_list operands = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        LIST_PUSH(arena, operands,
                  (struct operand){.text = texts[i], .kind = 'u', .value = closest->values[i]});
    return operands;
}

/* Unsigned words of 64 bits are compared as signed ones, so their range holds only if all are on one side. */
static void read_values(const struct closest_row *closest, size_t index, struct operand *operand)
{
    if (operand->kind == 't') {
        operand->value = (int64_t)((uint64_t)closest->values[0] >> 2 * index % 64 & 3);
        return;
    }
    operand->value = closest->values[index];
    operand->least = closest->ranges[index][0];
    operand->greatest = closest->ranges[index][1];
    operand->varies = operand->least != operand->greatest;
    operand->has_range = !strchr("bp", operand->kind) &&
                         (operand->kind != 'u' || (operand->least < 0) == (operand->greatest < 0));
    if (operand->kind == 'b')
        text_add_bytes(&operand->bytes, (const char *)closest->bytes[index],
                       (size_t)closest->values[index + 1]);
}

operand_list values_operands(struct arena *arena, const struct closest_row *closest)
{
    operand_list operands = {0};
    if (!closest || closest_is_of_access(closest->operands))
        return closest ? of_access(arena, closest) : operands;
    const char *letters = closest->operands, *line = strchr(letters, '\n');
    for (size_t i = 0; line && isalpha((unsigned char)letters[i]); i++, line = strchr(line + 1, '\n')) {
        struct operand operand = {.text = arena_copy(arena, line + 1, strcspn(line + 1, "\n")),
                                  .kind = (char)tolower((unsigned char)letters[i]),
                                  .is_fixed = isupper((unsigned char)letters[i]),
                                  .bytes.arena = arena};
        if ((i >= 2 && operand.kind != 't') || (operand.kind == 'b') != closest_has_bytes(letters))
            break;
        read_values(closest, i, &operand);
        LIST_PUSH(arena, operands, operand);
    }
    return operands;
}

/* Undoes __finecov_rank_bits. */
static double floating_of(char kind, int64_t word)
{
    uint64_t sign = UINT64_C(1) << (kind == 'f' ? 31 : 63), rank = (uint64_t)word ^ (kind == 'f' ? 0 : sign);
    uint64_t bits = rank >= sign ? rank - sign : sign | (sign - rank);
    if (kind == 'd')
        return (union {
                   uint64_t bits;
                   double value;
               }){bits}
            .value;
    return (union {
               uint32_t bits;
               float value;
           }){(uint32_t)bits}
        .value;
}

static const char *quoted(struct arena *arena, const struct text *bytes)
{
    struct text text = {.arena = arena};
    for (size_t i = 0; i < bytes->length; i++) {
        unsigned char byte = (unsigned char)bytes->bytes[i];
        text_add_format(&text,
                        byte < ' ' || byte > '~' ? "\\x%02x"
                        : strchr("\"\\", byte)   ? "\\%c"
                                                 : "%c",
                        byte);
    }
    return text_string(&text);
}

/* Large numbers are mostly magic ones or masks, which people know in hexadecimal. */
const char *values_show(struct arena *arena, const struct operand *operand, int64_t value)
{
    enum { LEAST_HEXADECIMAL = 1 << 24 };
    if (operand->kind == 't')
        return value == STATE_TRUE ? "true" : value == STATE_FALSE ? "false" : "not evaluated";
    if (operand->kind == 'b')
        return string_format(arena, "\"%s\"", quoted(arena, &operand->bytes));
    if (operand->kind == 'f' || operand->kind == 'd')
        return string_format(arena, operand->kind == 'f' ? "%.9g" : "%.17g",
                             floating_of(operand->kind, value));
    bool is_large = operand->kind != 'i' && (uint64_t)value >= LEAST_HEXADECIMAL;
    return is_large ? string_format(arena, "%#" PRIx64, (uint64_t)value)
                    : string_format(arena, "%" PRId64, value);
}

/* What JSON has no number for is a string. */
json_t *values_json(struct arena *arena, const struct operand *operand, int64_t value)
{
    if (operand->kind == 't')
        return value <= STATE_TRUE ? json_boolean(value) : json_null();
    if (operand->kind == 'b')
        return json_string(quoted(arena, &operand->bytes));
    bool is_floating = operand->kind == 'f' || operand->kind == 'd';
    if (is_floating && isfinite(floating_of(operand->kind, value)))
        return json_real(floating_of(operand->kind, value));
    return !is_floating && (operand->kind == 'i' || value >= 0)
               ? json_integer(value)
               : json_string(values_show(arena, operand, value));
}

static const char *words_for_access(struct arena *arena, const struct closest_row *closest)
{
    int64_t offset = closest->values[0], size = closest->values[1];
    const char *bytes = size == 1 ? string_format(arena, "byte %" PRId64, offset)
                                  : string_format(arena, "bytes %" PRId64 " to %" PRIu64, offset,
                                                  (uint64_t)offset + (uint64_t)size - 1);
    return string_format(arena, "%s %s of a block of %" PRId64,
                         tolower((unsigned char)closest->operands[0]) == 'w' ? "wrote" : "read", bytes,
                         closest->values[2]);
}

static void add_operand(struct text *text, const struct operand *operand, bool shows_range)
{
    struct arena *arena = text->arena;
    const char *value = values_show(arena, operand, operand->value);
    text_add_format(text, "%s%s was ", text->length > 0 ? "; " : "", operand->text);
    if (!shows_range || operand->kind == 't')
        text_add(text, value);
    else if (!operand->varies && operand->kind == 'b')
        text_add_format(text, "%s at the closest", value);
    else if (!operand->varies)
        text_add_format(text, "always %s", value);
    else if (operand->has_range)
        text_add_format(text, "%s to %s, and %s at the closest", values_show(arena, operand, operand->least),
                        values_show(arena, operand, operand->greatest), value);
    else
        text_add_format(text, "%s at the closest, of several values", value);
}

static const char *words_for(struct arena *arena, const struct closest_row *closest, bool shows_range)
{
    if (closest_is_of_access(closest->operands))
        return words_for_access(arena, closest);
    struct text text = {.arena = arena};
    operand_list operands = values_operands(arena, closest);
    if (operands.count == 2 && operands.items[0].kind == 'p' && operands.items[1].kind == 'p') {
        int64_t gap = (int64_t)((uint64_t)operands.items[0].value - (uint64_t)operands.items[1].value);
        return string_format(arena, "%s was %" PRIu64 " byte%s %s %s%s", operands.items[0].text,
                             gap < 0 ? -(uint64_t)gap : (uint64_t)gap, gap == 1 || gap == -1 ? "" : "s",
                             gap < 0 ? "before" : "after", operands.items[1].text,
                             shows_range ? " at the closest" : "");
    }
    LIST_EACH (operand, operands)
        if (!operand->is_fixed)
            add_operand(&text, operand, shows_range);
    return text.length > 0 ? text_string(&text) : "its values are not kept";
}

const char *values_at_closest(struct arena *arena, const struct closest_row *closest)
{
    return words_for(arena, closest, false);
}

const char *values_seen(struct arena *arena, const struct closest_row *closest)
{
    return words_for(arena, closest, true);
}
