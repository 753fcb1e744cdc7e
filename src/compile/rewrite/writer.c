#include "compile/rewrite/writer.h"

static void copy_to(struct writer *writer, size_t offset)
{
    if (offset <= writer->copied)
        return;
    text_add_bytes(writer->output, writer->source->text.bytes + writer->copied, offset - writer->copied);
    writer->copied = offset;
}

void writer_move_before(struct writer *writer, struct span span)
{
    writer->position = span.first;
    copy_to(writer, writer->source->tokens.items[span.first].offset);
}

void writer_move_after(struct writer *writer, struct span span)
{
    const struct token *last = &writer->source->tokens.items[span.end - 1];
    writer->position = span.end - 1;
    copy_to(writer, (size_t)last->offset + last->length);
}

void writer_add(struct writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add_format_list(writer->output, format, arguments);
    va_end(arguments);
}

void writer_repeat(struct writer *writer, const struct node *node)
{
    source_add_span(writer->source, node->span, SIZE_MAX, writer->output);
}

const char *writer_text_of(const struct writer *writer, const struct node *node)
{
    struct text text = {.arena = writer->arena};
    text_add(&text, "(");
    source_add_span(writer->source, node->span, SIZE_MAX, &text);
    text_add(&text, ")");
    return text_string(&text);
}

void writer_surround(struct writer *writer, const struct node *node, const char *before, const char *after)
{
    LIST_PUSH(writer->arena, writer->surrounds, (struct surround){node, before, after});
}

void writer_restore_line(struct writer *writer)
{
    source_add_marker(writer->source, &writer->source->tokens.items[writer->position], writer->output);
}

static const char *letters_of(unsigned pool)
{
    return pool == POOL_STATE    ? "c"
           : pool == POOL_TARGET ? "t"
                                 : type_letters((struct type){.kind = (uint8_t)pool});
}

/* The sign of a float or a double is tested through its bits, because comparing a signalling NaN raises a
 * flag. */
static const char *bits_of(unsigned pool)
{
    return pool == TYPE_FLOAT ? "unsigned" : pool == TYPE_DOUBLE ? "unsigned long long" : NULL;
}

const char *writer_temporary(struct writer *writer, unsigned pool)
{
    struct temporaries *temporaries = &writer->temporaries;
    uint32_t number = temporaries->used[pool]++;
    if (temporaries->declared[pool] <= number)
        temporaries->declared[pool] = number + 1;
    return string_format(writer->arena, "%s%s%u%s", writer->prefix, letters_of(pool), number,
                         bits_of(pool) ? ".value" : "");
}

const char *writer_declarations(struct writer *writer)
{
    struct text text = {.arena = writer->arena};
    for (unsigned pool = 0; pool < TYPE_KIND_COUNT; pool++) {
        uint32_t count = writer->temporaries.declared[pool];
        if (count == 0)
            continue;
        bool is_pointer = pool == TYPE_POINTER || pool == POOL_TARGET;
        const char *type = pool == POOL_STATE     ? "int"
                           : pool == POOL_TARGET  ? "void"
                           : pool == TYPE_POINTER ? "const volatile void"
                                                  : type_spelling((struct type){.kind = (uint8_t)pool});
        if (bits_of(pool))
            type = string_format(writer->arena, "union { %s value; %s bits; }", type, bits_of(pool));
        /* Tracking them for the debugger would take a tenth of the compile time. gcc lacks the attribute. */
        text_add(&text, writer->is_clang ? "__attribute__((__nodebug__)) " : "");
        text_add(&text, type);
        for (uint32_t i = 0; i < count; i++)
            text_add_format(&text, " %s%s%s%u%s", is_pointer ? "*" : "", writer->prefix, letters_of(pool), i,
                            i + 1 < count ? "," : "; ");
    }
    return text_string(&text);
}
