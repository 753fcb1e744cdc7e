#include "compile/rewrite/rewrite.h"

#include "compile/rewrite/measure.h"
#include "compile/rewrite/probe.h"
#include "compile/rewrite/search_probe.h"
#include "compile/rewrite/search_unit.h"

#include <string.h>

static void write_inside(struct writer *writer, const struct node *node);

static const struct site *upcoming_site(const struct writer *writer)
{
    return writer->next_site < writer->sites.count ? writer->sites.items[writer->next_site] : NULL;
}

static const struct counter *upcoming_counter(const struct writer *writer)
{
    const struct outline *outline = writer->outline;
    return writer->next_counter < outline->counters.count ? &outline->counters.items[writer->next_counter]
                                                          : NULL;
}

static bool is_counted(const struct writer *writer, const struct node *node)
{
    return upcoming_counter(writer) && upcoming_counter(writer)->node == node;
}

/* Takes the node's next site that has something to test. */
static bool take_probe(struct writer *writer, const struct node *node, struct probe *probe)
{
    for (const struct site *site = upcoming_site(writer); site && site->node == node;
         site = upcoming_site(writer)) {
        *probe = (struct probe){
            .site = site, .site_index = writer->next_site++, .first_label = writer->next_label};
        writer->next_label += site->labels.count;
        if (!probe_is_needed(site, writer->options))
            continue;
        probe->search = writer->search ? search_probe_new(writer, site) : NULL;
        return true;
    }
    return false;
}

/* Whether anything is left to be added to the node or below it. */
static bool has_additions(const struct writer *writer, const struct node *node)
{
    LIST_EACH (surround, writer->surrounds)
        if (surround->node->span.first >= node->span.first && surround->node->span.end <= node->span.end)
            return true;
    const struct site *site = upcoming_site(writer);
    const struct counter *counter = upcoming_counter(writer);
    return (site && site->node->span.first < node->span.end) ||
           (counter && counter->node->span.first < node->span.end);
}

/* What goes before a statement: its counter, and the probe if there is one. */
static void write_start(struct writer *writer, const struct node *node, const struct probe *probe)
{
    if (is_counted(writer, node))
        probe_write_flag(writer, writer->label_count + writer->next_counter++);
    if (probe)
        probe_write_statements(writer, probe);
}

/* A pragma has to start its line. */
static void resume_statement(struct writer *writer, const struct node *node)
{
    if (writer->source->tokens.items[node->span.first].kind == TOKEN_DIRECTIVE)
        writer_restore_line(writer);
}

static bool is_in_block(const struct node *statement)
{
    const struct node *parent = statement->parent;
    while (parent->kind == NODE_CASE || parent->kind == NODE_DEFAULT || parent->kind == NODE_LABEL)
        parent = parent->parent;
    return parent->kind == NODE_BLOCK;
}

static void write_statement(struct writer *writer, const struct node *node, const struct probe *probe)
{
    /* Braces would nest deeper with each `else if`. */
    bool is_else = node->role == ROLE_ELSE, needs_braces = !is_else && !is_in_block(node);
    writer_move_before(writer, node->span);
    text_add(writer->output, is_else ? " if (({" : needs_braces ? "{" : "");
    write_start(writer, node, probe);
    text_add(writer->output, is_else ? "0; })) ; else " : "");
    resume_statement(writer, node);
    write_inside(writer, node);
    writer_move_after(writer, node->span);
    text_add(writer->output, needs_braces ? " }" : "");
}

static void insert_text(struct text *text, size_t offset, const char *string)
{
    size_t length = strlen(string), moved = text->length - offset;
    text_add(text, string);
    memmove(text->bytes + offset + length, text->bytes + offset, moved);
    for (size_t i = 0; i < length; i++)
        text->bytes[offset + i] = string[i];
}

/* Puts a new block with our declarations around the statement. Some pragmas and declarations must come first
 * in their block, so the statement's own will not do. */
static void write_scope(struct writer *writer, const struct node *node)
{
    struct temporaries outer = writer->temporaries;
    writer->temporaries = (struct temporaries){0};
    struct span span = node->span;
    while (node->kind == NODE_BLOCK && writer->source->tokens.items[span.first].kind == TOKEN_DIRECTIVE)
        span.first++;
    writer_move_before(writer, span);
    text_add(writer->output, "{ ");
    size_t declarations_at = writer->output->length;
    struct probe probe;
    write_start(writer, node, take_probe(writer, node, &probe) ? &probe : NULL);
    if (node->kind != NODE_BLOCK)
        resume_statement(writer, node);
    write_inside(writer, node);
    writer_move_after(writer, span);
    text_add(writer->output, " }");
    insert_text(writer->output, declarations_at, writer_declarations(writer));
    writer->temporaries = outer;
}

/* The temporaries of a full expression are free once it ends. Within one they never are, not even after a
 * statement of a ({ }): gcc may read a temporary only when all operands have been evaluated. */
static void write_inside(struct writer *writer, const struct node *node)
{
    bool is_expression = node_is_expression(node);
    for (uint32_t i = 0; i < node->child_count && has_additions(writer, node); i++) {
        const struct node *child = node->children[i];
        bool starts_expression = !is_expression && node_is_expression(child);
        writer->open_expressions += starts_expression;
        write_node(writer, child);
        writer->open_expressions -= starts_expression;
        /* The sizes in one declarator are not sequenced. */
        if (writer->open_expressions == 0 && node->kind != NODE_DECLARATOR)
            memset(writer->temporaries.used, 0, sizeof writer->temporaries.used);
    }
}

static bool write_surrounded(struct writer *writer, const struct node *node)
{
    for (size_t i = writer->surrounds.count; i-- > 0;) {
        struct surround *items = writer->surrounds.items, surround = items[i];
        if (surround.node != node)
            continue;
        memmove(items + i, items + i + 1, (--writer->surrounds.count - i) * sizeof surround);
        writer_move_before(writer, node->span);
        text_add(writer->output, surround.before);
        write_node(writer, node);
        writer_move_after(writer, node->span);
        text_add(writer->output, surround.after);
        return true;
    }
    return false;
}

void write_node(struct writer *writer, const struct node *node)
{
    struct probe probe;
    if (!has_additions(writer, node) || write_surrounded(writer, node))
        return;
    if (node->is_parallel)
        write_scope(writer, node);
    else if (is_counted(writer, node))
        write_statement(writer, node, take_probe(writer, node, &probe) ? &probe : NULL);
    else if (!take_probe(writer, node, &probe))
        write_inside(writer, node);
    else if (probe.site->capture == CAPTURE_NOTHING)
        write_statement(writer, node, &probe);
    else if (probe.site->capture == CAPTURE_DECISION)
        write_decision(writer, &probe);
    else if (probe.site->capture == CAPTURE_VALUE)
        write_value(writer, &probe);
    else if (probe.site->capture == CAPTURE_ARGUMENT)
        write_argument(writer, &probe);
    else if (probe.site->capture == CAPTURE_ACCESS)
        write_access(writer, &probe);
    else if (probe.site->capture == CAPTURE_BUFFERS)
        write_buffers(writer, &probe);
    else
        write_operands(writer, &probe);
}

/* Labels make a function too large to be inlined, and the program may have no other copy of it to call. */
static void write_function(struct writer *writer, const struct function *function)
{
    writer_move_before(writer, function->span);
    if (function->relies_on_inlining && !source_token_is(writer->source, function->span.first, "["))
        text_add(writer->output, " __attribute__((__always_inline__)) ");
    write_scope(writer, function->body);
}

static const char *unused_prefix(struct arena *arena, const struct source *source)
{
    const char *prefix = "__fc_";
    for (unsigned number = 1; memmem(source->text.bytes, source->text.length, prefix, strlen(prefix));
         number++)
        prefix = string_format(arena, "__fc%u_", number);
    return prefix;
}

static const struct function *upcoming_function(const struct writer *writer)
{
    const struct site *site = upcoming_site(writer);
    const struct counter *counter = upcoming_counter(writer);
    if (!site)
        return counter ? counter->function : NULL;
    return counter && counter->function < site->function ? counter->function : site->function;
}

void rewrite_source(const struct labelled *labelled, struct rewrite_options options, struct text *output)
{
    const struct source *source = &labelled->source;
    const struct dialect *dialect = &labelled->dialect;
    site_list sites = options.mode == MODE_OFF ? (site_list){0} : labelled->sites;
    options.sets_once &= options.mode == MODE_GUIDE && !dialect->checks_threads;
    struct writer writer = {.source = source,
                            .dialect = dialect,
                            .options = options,
                            .output = output,
                            .copied = source->head_length,
                            .prefix = unused_prefix(output->arena, source),
                            .is_clang = dialect->is_clang,
                            .avoids_asm = dialect->avoids_asm,
                            .checks_threads = dialect->checks_threads,
                            .sites = sites,
                            .outline = &labelled->outline};
    bool is_measuring = mode_has_record(options.mode) && labelled->outline.has_definitions;
    struct record_shape shape =
        is_measuring ? measure_prepare(output->arena, labelled, options.mode) : (struct record_shape){0};
    writer.label_count = shape.label_count;
    text_add_bytes(output, source->text.bytes, source->head_length);
    if (is_measuring)
        measure_add_runtime(&shape, dialect, output);
    if (shape.has_closest)
        writer.search = search_unit_new(output->arena, dialect, sites);
    size_t prelude_at = output->length;
    /* AFL++ declares that name again, so LLVM must take ours for another until it drops the first byte. */
    if (options.sets_once)
        text_add(output, "extern unsigned char *__finecov_area __asm__(\"\\001__afl_area_ptr\");\n");
    if (is_measuring || options.sets_once)
        text_add_bytes(output, source->text.bytes, strcspn(source->text.bytes, "\n") + 1);
    while (upcoming_function(&writer)) {
        writer.arena = arena_new();
        writer.surrounds.items = NULL;
        writer.surrounds.capacity = 0;
        write_function(&writer, upcoming_function(&writer));
        arena_free(writer.arena);
    }
    text_add_bytes(output, source->text.bytes + writer.copied, source->text.length - writer.copied);
    if (writer.search)
        insert_text(output, prelude_at, search_unit_prelude(writer.search));
    if (is_measuring)
        measure_add_description(&shape, output);
}
