#include "compile/rewrite/probe.h"

#include "compile/rewrite/branches.h"
#include "compile/rewrite/code.h"
#include "compile/rewrite/search_probe.h"
#include "label/describe.h"

#include <inttypes.h>

/* A label's predicate, as the terms of a conjunction if they are conditions, which labels share. */
struct test {
    size_t label;
    bool is_known; /* it is about one condition, which is surely true or false here */
    LIST(const struct predicate *) terms;
};

typedef LIST(struct test) test_list;

enum part { PART_ALL, PART_CONDITION, PART_KNOWN_CONDITION, PART_REST };

bool probe_is_needed(const struct site *site, struct rewrite_options options)
{
    LIST_EACH (label, site->labels)
        if (branch_is_needed(site, label, options))
            return true;
    return false;
}

static void add_terms(struct arena *arena, const struct site *site, struct test *test,
                      const struct predicate *predicate)
{
    if (site->decision && predicate->operation == OP_AND && !predicate->node) {
        add_terms(arena, site, test, predicate->left);
        add_terms(arena, site, test, predicate->right);
    } else if (!predicate_is(predicate, true)) {
        LIST_PUSH(arena, test->terms, predicate);
    }
}

static test_list select_tests(const struct writer *writer, const struct site *site, enum part part,
                              size_t condition)
{
    test_list tests = {0};
    for (size_t i = 0; i < site->labels.count; i++) {
        const struct predicate *predicate = site->labels.items[i].tested;
        bool is_single = predicate->kind == PREDICATE_STATE;
        if (!branch_is_needed(site, &site->labels.items[i], writer->options) ||
            (part == PART_REST && is_single) ||
            (part != PART_ALL && part != PART_REST && !(is_single && predicate->index == condition)))
            continue;
        struct test test = {.label = i, .is_known = part == PART_KNOWN_CONDITION};
        add_terms(writer->arena, site, &test, predicate);
        LIST_PUSH(writer->arena, tests, test);
    }
    return tests;
}

static void start_line(struct writer *writer, size_t depth)
{
    if (writer->options.is_for_people)
        writer_add(writer, "\n%*s", (int)(12 + 4 * depth), "");
    else
        text_add_char(writer->output, ' ');
}

static void write_comment(struct writer *writer, const struct label *label)
{
    const char *meaning = predicate_is(label->predicate, true)
                              ? "always"
                              : describe_predicate(writer->arena, writer->source, label->predicate);
    writer_add(writer, " /* %016" PRIx64 " %s %s: ", label->id, label->criterion, label->variant);
    for (const char *at = meaning; *at; at++)
        writer_add(writer, "%c%s", *at, at[0] == '*' && at[1] == '/' ? " " : "");
    text_add(writer->output, " */");
}

/* An empty body would be optimised away, and equal ones merged, before the fuzzer's instrumentation sees
 * them.
 * Under ThreadSanitizer it is also a barrier: gcc might else move a guarded load out of a loop that labels
 * have reshaped, and then report its own load. */
static void write_marker(struct writer *writer, uint64_t id)
{
    if (writer->avoids_asm)
        writer_add(writer, "{ static volatile char __finecov_mark; __finecov_mark = 0; }");
    else
        writer_add(writer, "__asm__ __volatile__(\"\" : : \"i\"(%" PRIu64 ")%s);", id >> 33,
                   writer->checks_threads ? " : \"memory\"" : "");
}

void probe_write_flag(struct writer *writer, size_t index)
{
    writer_add(writer,
               writer->checks_threads ? " __atomic_store_n(&__finecov_map->hits[%zu], 1, 0); "
                                      : " __finecov_map->hits[%zu] = 1; ",
               index);
}

static void write_hit(struct writer *writer, const struct probe *probe, size_t index)
{
    const struct label *label = &probe->site->labels.items[index];
    if (writer->options.mode == MODE_MEASURE)
        probe_write_flag(writer, probe->first_label + index);
    else
        write_marker(writer, label->id);
    if (writer->options.is_for_people)
        write_comment(writer, label);
}

static const struct label *label_of(const struct probe *probe, const struct test *test)
{
    return &probe->site->labels.items[test->label];
}

/* Whether exactly one of the two terms holds, given the terms before them. */
static bool are_opposite(const struct probe *probe, const struct test *first, const struct test *second,
                         size_t depth)
{
    if (second->terms.count <= depth)
        return false;
    const struct predicate *one = first->terms.items[depth], *other = second->terms.items[depth];
    if (one->kind == PREDICATE_STATE && other->kind == PREDICATE_STATE)
        return one->index == other->index && one->state != other->state &&
               ((label_of(probe, first)->states && label_of(probe, second)->states) ||
                (first->is_known && second->is_known));
    return one->left == other->left && one->right == other->right &&
           ((one->operation == OP_EQUAL && other->operation == OP_NOT_EQUAL) ||
            (one->operation == OP_NOT_EQUAL && other->operation == OP_EQUAL));
}

static void write_if(struct writer *writer, const struct probe *probe, const struct predicate *term,
                     bool is_seldom)
{
    text_add(writer->output, is_seldom ? "if (__builtin_expect(" : "if (");
    code_add_predicate(writer->output, term, probe->names, false);
    text_add(writer->output, is_seldom ? ", 0)) " : ") ");
}

/* Neighbours that start with the same term test it once, so 2^n combinations take n tests in a run. */
static void write_tests(struct writer *writer, const struct probe *probe, const struct test *tests,
                        size_t count, size_t depth)
{
    bool is_else = false;
    for (size_t i = 0, end = 0; i < count; i = end) {
        start_line(writer, depth);
        end = i + 1;
        if (tests[i].terms.count == depth) {
            write_hit(writer, probe, tests[i].label);
            continue;
        }
        const struct predicate *term = tests[i].terms.items[depth];
        while (end < count && tests[end].terms.count > depth && tests[end].terms.items[depth] == term)
            end++;
        bool is_single = end == i + 1 && tests[i].terms.count == depth + 1;
        bool has_else = !is_else && end < count && are_opposite(probe, &tests[i], &tests[end], depth);
        if (is_else)
            text_add(writer->output, "else ");
        else
            write_if(writer, probe, term,
                     is_single && !has_else && label_of(probe, &tests[i])->standing == STANDING_SELDOM);
        is_else = has_else;
        if (is_single) {
            write_hit(writer, probe, tests[i].label);
            continue;
        }
        text_add(writer->output, "{");
        write_tests(writer, probe, tests + i, end - i, depth + 1);
        start_line(writer, depth);
        text_add(writer->output, "}");
    }
}

/* Each test costs the fuzzer's build a counter, whichever way it goes. So labels that mostly hold together
 * get one test and one marker for that case: the first input to cover any of them is the first to get there,
 * or else the first to get to the label's own. Returns whether it has opened a brace. */
static bool write_shortcut(struct writer *writer, const struct probe *probe, test_list tests)
{
    if (writer->options.mode != MODE_GUIDE || writer->options.is_for_people || tests.count < 2)
        return false;
    LIST_EACH (test, tests)
        if (!label_of(probe, test)->is_usual || label_of(probe, test)->standing != STANDING_UNJUDGED)
            return false;
    text_add(writer->output, " if (__builtin_expect(");
    LIST_EACH (test, tests) {
        text_add(writer->output, test == tests.items ? "" : " & ");
        code_add_predicate(writer->output, label_of(probe, test)->tested, probe->names, true);
    }
    text_add(writer->output, ", 1)) ");
    write_marker(writer, ~label_of(probe, &tests.items[0])->id);
    text_add(writer->output, " else {");
    return true;
}

static void write_hidden_zero(struct writer *writer, const struct probe *probe, test_list tests)
{
    bool hides_bounds =
        writer->options.mode == MODE_GUIDE && !writer->avoids_asm && !writer->options.is_for_people;
    LIST_EACH (test, tests) {
        const struct predicate *tested = label_of(probe, test)->tested;
        if (!code_needs_hidden_zero(tested) && !(hides_bounds && code_has_bound(tested)))
            continue;
        probe->names[CODE_HIDDEN_ZERO] = writer_temporary(writer, POOL_STATE);
        writer_add(writer, " __asm__(\"\" : \"=r\"(%s) : \"0\"(0));", probe->names[CODE_HIDDEN_ZERO]);
        return;
    }
}

/* AFL++'s runtime gives each variable in this section a place in the map, as it does to the guards of edges.
 */
static void write_settings(struct writer *writer, const struct probe *probe, test_list tests)
{
    LIST_EACH (test, tests) {
        text_add(
            writer->output,
            " { static unsigned __finecov_guard __attribute__((__used__, __section__(\"__sancov_guards\"))); "
            "__finecov_area[__finecov_guard] |= (unsigned char)");
        code_add_predicate(writer->output, label_of(probe, test)->tested, probe->names, true);
        text_add(writer->output, "; } ");
    }
}

static void write_block(struct writer *writer, const struct probe *probe, test_list tests)
{
    write_hidden_zero(writer, probe, tests);
    if (writer->options.sets_once) {
        write_settings(writer, probe, tests);
        return;
    }
    bool has_shortcut = write_shortcut(writer, probe, tests);
    write_tests(writer, probe, tests.items, tests.count, 0);
    text_add(writer->output, has_shortcut ? " }" : "");
    if (writer->options.is_for_people)
        writer_restore_line(writer);
    text_add(writer->output, writer->options.is_for_people ? "        " : " ");
}

static void write_expression(struct writer *writer, const struct probe *probe, enum part part,
                             size_t condition)
{
    test_list tests = select_tests(writer, probe->site, part, condition);
    if (tests.count == 0)
        return;
    text_add(writer->output, "({");
    write_block(writer, probe, tests);
    text_add(writer->output, "}), ");
}

static void write_count(struct writer *writer, const struct probe *probe, const char *separator)
{
    if (writer->options.mode == MODE_MEASURE && writer->checks_threads)
        writer_add(writer, " __atomic_fetch_add(&__finecov_map->runs[%zu], 1, 0)%s", probe->site_index,
                   separator);
    else if (writer->options.mode == MODE_MEASURE)
        writer_add(writer, " __finecov_map->runs[%zu]++%s", probe->site_index, separator);
}

void probe_write_count(struct writer *writer, const struct probe *probe)
{
    write_count(writer, probe, ", ");
    if (probe->search)
        search_probe_write_start(writer, probe);
}

void probe_write(struct writer *writer, const struct probe *probe)
{
    probe_write_count(writer, probe);
    if (probe->search)
        search_probe_write(writer, probe, ", ");
    else
        write_expression(writer, probe, PART_ALL, 0);
}

void probe_write_condition(struct writer *writer, const struct probe *probe,
                           const struct condition *condition, bool is_known)
{
    size_t index = (size_t)(condition - probe->site->decision->conditions.items);
    if (probe->search)
        search_probe_write_condition(writer, probe, index, is_known);
    else
        write_expression(writer, probe, is_known ? PART_KNOWN_CONDITION : PART_CONDITION, index);
}

void probe_write_rest(struct writer *writer, const struct probe *probe, const char *result)
{
    if (probe->search)
        search_probe_write_rest(writer, probe, result);
    else
        write_expression(writer, probe, PART_REST, 0);
}

void probe_write_statements(struct writer *writer, const struct probe *probe)
{
    write_count(writer, probe, ";");
    if (probe->search)
        search_probe_write(writer, probe, "; ");
    else
        write_block(writer, probe, select_tests(writer, probe->site, PART_ALL, 0));
}
