/* Captures the conditions of a decision. The program's own && and || stay, and decide what runs. A skipped
 * condition is evaluated on the path that skips it, from a second copy of its text that has no labels:
 *
 *     a && b    (r = ((c0 = !!a) ? 1 : (c1 = !!b, 0)) && (c1 = !!b), P, r)
 */
#include "compile/rewrite/code.h"
#include "compile/rewrite/probe.h"
#include "compile/rewrite/search_probe.h"

static const char *name_of(const struct probe *probe, const struct condition *condition)
{
    return probe->names[condition - probe->site->decision->conditions.items];
}

static bool is_within(const struct node *node, const struct node *outer)
{
    return node->span.first >= outer->span.first && node->span.end <= outer->span.end;
}

static bool looks_ahead_to(const struct decision *decision, const struct condition *condition,
                           const struct node *part)
{
    return decision->looks_ahead && is_within(condition->node, part) &&
           !predicate_is(condition->harmless_when, false);
}

static void write_skipped(struct writer *writer, const struct probe *probe, const struct node *part)
{
    const struct decision *decision = probe->site->decision;
    LIST_EACH (condition, decision->conditions) {
        if (!looks_ahead_to(decision, condition, part))
            continue;
        writer_add(writer, "%s = ", name_of(probe, condition));
        if (!condition->is_always_known) {
            code_add_predicate(writer->output, condition->harmless_when, probe->names, true);
            text_add(writer->output, " ? ");
        }
        text_add(writer->output, "!!(");
        writer_repeat(writer, condition->node);
        writer_add(writer, condition->is_always_known ? "), " : ") : 2, ");
        if (probe->search)
            search_probe_repeat_operands(writer, probe, condition->node);
        probe_write_condition(writer, probe, condition, condition->is_always_known);
    }
}

/* Leaves one parenthesis open. Labels that need only this condition are tested at once: the next may not
 * return. */
static void open_condition(struct writer *writer, const struct probe *probe,
                           const struct condition *condition)
{
    const struct node *node = condition->node;
    writer_move_before(writer, node->span);
    text_add(writer->output, "(");
    if (node == probe->site->node)
        probe_write_count(writer, probe);
    writer_add(writer, "%s = %s", name_of(probe, condition), node_is_comparison(node) ? "" : "!!(");
    if (probe->search)
        search_probe_capture_operands(writer, probe, node);
    write_node(writer, node);
    writer_move_after(writer, node->span);
    text_add(writer->output, node_is_comparison(node) ? ", " : "), ");
    probe_write_condition(writer, probe, condition, true);
}

static void write_part(struct writer *writer, const struct probe *probe, const struct node *part)
{
    const struct decision *decision = probe->site->decision;
    part = node_core(part);
    if (part->kind == NODE_CONSTANT)
        return;
    if (!decision_is_connective(part)) {
        const struct condition *condition = decision_condition(decision, part);
        open_condition(writer, probe, condition);
        writer_add(writer, "%s)", name_of(probe, condition));
        return;
    }
    const struct node *left = part->children[0],
                      *right = part->kind == NODE_LOGICAL ? part->children[1] : NULL;
    bool looks_ahead = false;
    if (right && node_core(left)->kind != NODE_CONSTANT)
        LIST_EACH (condition, decision->conditions)
            looks_ahead |= looks_ahead_to(decision, condition, right);
    if (looks_ahead) {
        writer_move_before(writer, left->span);
        text_add(writer->output, "(");
    }
    write_part(writer, probe, left);
    if (looks_ahead) {
        writer_move_after(writer, left->span);
        text_add(writer->output, part->operation == OP_AND ? " ? 1 : (" : " ? (");
        write_skipped(writer, probe, right);
        text_add(writer->output, part->operation == OP_AND ? "0))" : "1) : 0)");
    }
    if (right)
        write_part(writer, probe, right);
}

/* The `a` of `a ?: b` may be any pointer, so the compiler has to find the type. */
static void write_tested_value(struct writer *writer, const struct probe *probe)
{
    const struct node *node = probe->site->node;
    bool is_number =
        node->type.kind != TYPE_POINTER && node->type.kind != TYPE_ARRAY && node->type.kind != TYPE_OTHER;
    const char *state = probe->names[0];
    writer_move_before(writer, node->span);
    writer_add(writer, "({ __auto_type %s_value = %s", state, is_number ? "+(" : "((void)0, ");
    write_node(writer, node);
    writer_move_after(writer, node->span);
    writer_add(writer, "); %s = !!%s_value, ", state, state);
    probe_write(writer, probe);
    writer_add(writer, "%s_value; })", state);
}

void write_decision(struct writer *writer, struct probe *probe)
{
    const struct decision *decision = probe->site->decision;
    const struct node *root = decision->root;
    probe->names = ARENA_ARRAY(writer->arena, const char *, decision->conditions.count);
    for (size_t i = 0; i < decision->conditions.count; i++)
        probe->names[i] = writer_temporary(writer, POOL_STATE);
    if (site_yields_tested_value(root)) {
        write_tested_value(writer, probe);
        return;
    }
    const char *result = probe->names[0];
    if (decision_is_connective(root)) {
        result = writer_temporary(writer, POOL_STATE);
        writer_move_before(writer, root->span);
        text_add(writer->output, "(");
        probe_write_count(writer, probe);
        for (size_t i = 1; i < decision->conditions.count; i++)
            if (!decision->conditions.items[i].is_always_known || !decision->looks_ahead)
                writer_add(writer, "%s = 2, ", probe->names[i]);
        writer_add(writer, "%s = ", result);
        write_part(writer, probe, root);
        writer_move_after(writer, root->span);
        text_add(writer->output, ", ");
    } else {
        open_condition(writer, probe, &decision->conditions.items[0]);
    }
    probe_write_rest(writer, probe, result);
    writer_add(writer, "%s)", result);
}
