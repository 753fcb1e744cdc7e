/* Captures values and operands in place, each once. With P for the probe:
 *
 *     x           (t = x, P, t)
 *     -a          -(t = a, P, t)
 *     a + 1       (t = a, P, t + 1)
 *     a + b       (t = a, t + (u = b, P, u))
 *     a++         (t = a, P, a++)
 *     a += b      a += (u = b, t = a, P, u)
 *     *p++ += b   (q = &*p++, *q += (u = b, t = *q, P, u))
 *
 * A constant or a private integer variable needs no temporary, since the probe can name it: (P, a + b).
 */
#include "compile/rewrite/code.h"
#include "compile/rewrite/probe.h"
#include "label/syntax/effects.h"

static const struct node *operand_of(const struct site *site, uint32_t index)
{
    return site->capture == CAPTURE_VALUE ? site->node : site->node->children[index];
}

static bool is_literal(const struct node *node)
{
    return node->kind == NODE_CONSTANT && node->has_value;
}

static bool needs_temporary(const struct site *site, uint32_t index)
{
    const struct node *operand = node_without_parentheses(operand_of(site, index));
    unsigned effects = 0;
    for (uint32_t i = 0; i < site->node->child_count; i++)
        effects |= site->node->children[i]->effects;
    bool is_plain = operand->kind == NODE_VARIABLE && effects_is_private(operand) && !operand->is_volatile &&
                    type_is_integer(site_operand_type(site->node, site->capture, index)) &&
                    !(effects & (EFFECT_WRITES_LOCAL | EFFECT_TEMPORARY));
    return !is_plain && !is_literal(operand);
}

static const char *name_operand(struct writer *writer, const struct site *site, uint32_t index)
{
    struct type type = site_operand_type(site->node, site->capture, index);
    if (needs_temporary(site, index))
        return writer_temporary(writer, type.kind);
    const struct node *operand = node_without_parentheses(operand_of(site, index));
    struct text name = {.arena = writer->arena};
    if (operand->type.kind != type.kind)
        text_add_format(&name, "(%s)", type_spelling(type));
    source_add_span(writer->source, operand->span, SIZE_MAX, &name);
    return text_string(&name);
}

static void name_operands(struct writer *writer, struct probe *probe, uint32_t count)
{
    probe->names = ARENA_ARRAY(writer->arena, const char *, CODE_HIDDEN_ZERO + 1);
    for (uint32_t i = 0; i < count; i++)
        if (!is_literal(operand_of(probe->site, i)))
            probe->names[i] = name_operand(writer, probe->site, i);
}

/* Writes "(t = operand, ", or just "(" before an operand that needs no temporary. */
static void open_capture(struct writer *writer, const struct probe *probe, uint32_t index)
{
    const struct node *operand = operand_of(probe->site, index);
    writer_move_before(writer, operand->span);
    text_add(writer->output, "(");
    if (!needs_temporary(probe->site, index))
        return;
    bool is_pointer = site_operand_type(probe->site->node, probe->site->capture, index).kind == TYPE_POINTER;
    writer_add(writer, "%s = %s", probe->names[index], is_pointer ? "(const volatile void *)(" : "");
    write_node(writer, operand);
    writer_move_after(writer, operand->span);
    text_add(writer->output, is_pointer ? "), " : ", ");
}

static void write_captured(struct writer *writer, const struct probe *probe, uint32_t index)
{
    const struct node *operand = operand_of(probe->site, index);
    if (needs_temporary(probe->site, index))
        text_add(writer->output, probe->names[index]);
    else
        write_node(writer, operand);
    writer_move_after(writer, operand->span);
}

static void close_capture(struct writer *writer, const struct probe *probe, uint32_t index)
{
    probe_write(writer, probe);
    write_captured(writer, probe, index);
    text_add(writer->output, ")");
}

void write_value(struct writer *writer, struct probe *probe)
{
    name_operands(writer, probe, 1);
    open_capture(writer, probe, 0);
    close_capture(writer, probe, 0);
}

static void write_binary(struct writer *writer, const struct probe *probe)
{
    const struct node *node = probe->site->node;
    open_capture(writer, probe, 0);
    if (needs_temporary(probe->site, 1)) {
        write_captured(writer, probe, 0);
        open_capture(writer, probe, 1);
        close_capture(writer, probe, 1);
    } else {
        probe_write(writer, probe);
        write_captured(writer, probe, 0);
        write_captured(writer, probe, 1);
    }
    writer_move_after(writer, node->span);
    text_add(writer->output, ")");
}

/* The target may be a member of a packed structure, or have a type that may alias. */
static const char *take_address(struct writer *writer, const struct node *target)
{
    const char *pointer = writer_temporary(writer, POOL_TARGET);
    writer_move_before(writer, target->span);
    writer_add(writer, "(%s = (void *)&(", pointer);
    write_node(writer, target);
    writer_move_after(writer, target->span);
    const char *place =
        string_format(writer->arena, "((struct __attribute__((packed, may_alias)) { %s value; } *)%s)->value",
                      type_spelling(target->type), pointer);
    writer_add(writer, "), %s", place);
    return place;
}

/* From `place`, or else from the target's text. */
static void capture_old_value(struct writer *writer, const struct probe *probe, const char *place)
{
    if (!needs_temporary(probe->site, 0))
        return;
    writer_add(writer, "%s = %s", probe->names[0], place ? place : "");
    if (!place)
        writer_repeat(writer, probe->site->node->children[0]);
    text_add(writer->output, ", ");
}

static void write_increment(struct writer *writer, const struct probe *probe)
{
    const struct node *node = probe->site->node;
    writer_move_before(writer, node->span);
    text_add(writer->output, "(");
    capture_old_value(writer, probe, NULL);
    probe_write(writer, probe);
    write_node(writer, node->children[0]);
    writer_move_after(writer, node->span);
    text_add(writer->output, ")");
}

/* Both compilers evaluate the right side first, and so see the same old value as the probe does. */
static void write_assignment(struct writer *writer, const struct probe *probe)
{
    const struct node *target = probe->site->node->children[0];
    const char *place =
        site_can_repeat_target(writer->source, probe->site->node) ? NULL : take_address(writer, target);
    if (!place)
        write_node(writer, target);
    open_capture(writer, probe, 1);
    capture_old_value(writer, probe, place);
    close_capture(writer, probe, 1);
    text_add(writer->output, place ? ")" : "");
}

void write_operands(struct writer *writer, struct probe *probe)
{
    const struct node *node = probe->site->node;
    name_operands(writer, probe, node->child_count);
    if (node->kind == NODE_BINARY) {
        write_binary(writer, probe);
    } else if (node->kind == NODE_ASSIGNMENT) {
        write_assignment(writer, probe);
    } else if (node->kind == NODE_INCREMENT) {
        write_increment(writer, probe);
    } else {
        open_capture(writer, probe, 0);
        close_capture(writer, probe, 0);
    }
}
