/* Checks accesses to memory before they happen. With C for the check:
 *
 *     p[i].x            (*({ __auto_type q = &(p[i]); C; q; })).x
 *     p->x              ({ __auto_type q = p; C; q; })->x
 *     memset(p, 0, n)   (k = 2, memset((t = p, --k || C, t), 0, (u = n, --k || C, u)))
 *     read(f, p, n)     (r = read(f, (t = p), n), C, r)
 *
 * Arguments are evaluated in any order, so whichever is the last makes the check. */
#include "compile/rewrite/writer.h"
#include "label/access.h"
#include "label/library.h"
#include "label/syntax/effects.h"

/* Makes the value of the pointer known to the statements, under this name. */
static void surround_pointer(struct writer *writer, const struct node *pointer, const char *name,
                             const char *statements)
{
    writer_surround(writer, pointer, string_format(writer->arena, "({ __auto_type %s = ((void)0, ", name),
                    string_format(writer->arena, "); %s %s; })", statements, name));
}

/* C for the origin's address, once `whole` has been evaluated. `pointer` is a part of it whose value is
 * `pointer_value`, and stands in for an origin that cannot be captured. */
static const char *capture_origin(struct writer *writer, struct origin origin, const struct node *whole,
                                  const struct node *pointer, const char *pointer_value)
{
    const struct node *node = origin.node;
    if (origin.is_variable)
        return string_format(writer->arena, "&%s", writer_text_of(writer, node));
    if (node == node_without_parentheses(pointer) || node->is_order_fragile ||
        (node->effects & EFFECT_TEMPORARY) || node->skip_reason != SKIP_NONE)
        return pointer_value;
    if (node->kind == NODE_VARIABLE && effects_is_private(node) && !node->is_volatile &&
        !(whole->effects & (EFFECT_WRITES_LOCAL | EFFECT_TEMPORARY)))
        return writer_text_of(writer, node);
    const char *address = writer_temporary(writer, TYPE_UNSIGNED_LONG),
               *name = string_format(writer->arena, "%s_origin", address);
    surround_pointer(writer, node, name,
                     string_format(writer->arena, "%s = (unsigned long)%s;", address, name));
    return address;
}

/* The lvalue as text, with `object` for what the pointer of its place points to. A bit-field and an anonymous
 * member are left off. */
static const char *spell(const struct writer *writer, const struct node *lvalue, const struct node *place,
                         const char *object)
{
    lvalue = node_without_parentheses(lvalue);
    if (lvalue->kind != NODE_MEMBER)
        return object;
    const char *holder = lvalue == place ? object : spell(writer, lvalue->children[0], place, object);
    return lvalue->is_unaddressable || !lvalue->name[0]
               ? holder
               : string_format(writer->arena, "%s.%s", holder, lvalue->name);
}

/* gcc refuses to inline by force into a function for another processor. */
static const char *check_of(const struct writer *writer, const struct probe *probe, const char *lvalue,
                            struct origin origin, const char *start)
{
    struct arena *arena = writer->arena;
    const struct node *node = probe->site->node;
    const char *kind = probe->site->function->has_own_target ? "buffer"
                       : origin.is_variable                  ? "variable"
                                                             : "block",
               *size = node->is_unaddressable
                           ? string_format(arena, "%u", (node->bit_offset % 8 + node->type.bits + 7) / 8)
                           : string_format(arena, "sizeof %s", lvalue),
               *length = origin.is_variable
                             ? string_format(arena, ", sizeof %s", writer_text_of(writer, origin.node))
                         : probe->site->function->has_own_target ? ", 0"
                                                                 : "";
    return string_format(
        arena, "__finecov_in_%s(%zu, %zu, (unsigned long)&%s + %u, %s, (unsigned long)%s%s);", kind,
        probe->site_index, probe->first_label, lvalue, node->bit_offset / 8, size, start, length);
}

/* An array that is a member may be packed, and the pointer to its element would not say so. */
static bool may_be_packed(const struct node *element)
{
    const struct node *array = node_without_parentheses(access_pointer(element));
    return array->type.kind == TYPE_ARRAY &&
           (array->kind == NODE_MEMBER || (array->kind == NODE_ELEMENT && may_be_packed(array)));
}

void write_access(struct writer *writer, const struct probe *probe)
{
    struct arena *arena = writer->arena;
    const struct node *node = probe->site->node, *place = access_place(node);
    const struct node *wrapped = place->kind == NODE_ELEMENT ? place : access_pointer(place);
    const char *name = string_format(arena, "%sat%zu", writer->prefix, probe->site_index);
    struct origin origin = origin_of_lvalue(node);
    const char *check =
        check_of(writer, probe, spell(writer, node, place, string_format(arena, "(*%s)", name)), origin,
                 capture_origin(writer, origin, node, wrapped, name));
    if (wrapped == place) {
        const char *cast =
            may_be_packed(place) && !node->is_volatile
                ? string_format(
                      arena, "typedef __typeof__(*%s) __attribute__((__aligned__(1))) %s_type; (%s_type *)",
                      name, name, name)
                : "";
        writer_surround(writer, place, string_format(arena, "(*({ __auto_type %s = &(", name),
                        string_format(arena, "); %s %s%s; }))", check, cast, name));
    } else {
        surround_pointer(writer, wrapped, name, check);
    }
    write_node(writer, node);
}

/* The temporaries of a call: for the result, and then for each argument that a check needs. */
struct call_values {
    const char *names[LIBRARY_MOST_PARAMETERS + 1];
};

static const char *value_of(struct writer *writer, const struct node *call, struct call_values *values,
                            uint32_t index)
{
    struct type type = index == 0 ? call->type : call->children[index]->converted;
    if (!values->names[index])
        values->names[index] = writer_temporary(writer, type.kind == TYPE_POINTER ? POOL_TARGET : type.kind);
    return values->names[index];
}

static void add_buffer_check(struct writer *writer, const struct probe *probe, const struct buffer *buffer,
                             struct call_values *values, struct text *checks)
{
    const struct site *site = probe->site;
    const struct node *call = site->node, *argument = call->children[buffer->argument];
    size_t label = 0;
    while (label < site->labels.count && site->labels.items[label].predicate->node != argument)
        label++;
    if (label == site->labels.count)
        return;
    const char *address = value_of(writer, call, values, buffer->argument);
    text_add_format(checks, "__finecov_in_buffer(%zu, %zu, (unsigned long)%s, ", probe->site_index,
                    probe->first_label + label, address);
    for (const char *at = buffer->length; *at; at++)
        if (*at == '$')
            text_add(checks, value_of(writer, call, values, (uint32_t)(*++at - '0')));
        else
            text_add_char(checks, *at);
    struct origin origin = origin_of_pointer(argument);
    text_add_format(
        checks, ", (unsigned long)%s, %s%s); ", capture_origin(writer, origin, call, argument, address),
        origin.is_variable ? "sizeof " : "0", origin.is_variable ? writer_text_of(writer, origin.node) : "");
}

void write_buffers(struct writer *writer, const struct probe *probe)
{
    struct arena *arena = writer->arena;
    const struct node *call = probe->site->node;
    const struct library_function *function = library_called(call);
    struct call_values values = {0};
    struct text checks = {.arena = arena};
    for (size_t i = 0; i < LIBRARY_MOST_BUFFERS && function->buffers[i].argument; i++)
        add_buffer_check(writer, probe, &function->buffers[i], &values, &checks);
    const char *result = values.names[0], *left = result ? NULL : writer_temporary(writer, POOL_STATE),
               *arrival =
                   result ? "" : string_format(arena, "({ if (!--%s) { %s} }), ", left, text_string(&checks));
    size_t count = 0;
    for (uint32_t i = 1; i <= LIBRARY_MOST_PARAMETERS; i++) {
        if (!values.names[i])
            continue;
        const char *cast = call->children[i]->converted.kind == TYPE_POINTER ? "(void *)" : "";
        writer_surround(writer, call->children[i], string_format(arena, "(%s = %s(", values.names[i], cast),
                        string_format(arena, "), %s%s)", arrival, values.names[i]));
        count++;
    }
    if (result)
        writer_surround(writer, call, string_format(arena, "(%s = ", result),
                        string_format(arena, ", ({ %s}), %s%s)", text_string(&checks),
                                      call->type.kind == TYPE_POINTER ? "(char *)" : "", result));
    else
        writer_surround(writer, call, string_format(arena, "(%s = %zu, ", left, count), ")");
    write_node(writer, call);
}
