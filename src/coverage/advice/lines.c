#include "coverage/advice/lines.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

typedef LIST(struct line_row) line_list;

/* Units may have several forms of one function, which count as one. */
struct known_function {
    struct file_lines *file;
    struct function_lines counts;
    line_list lines;
};

struct counting {
    struct arena *arena, *scratch;
    struct program_lines *result;
    struct map files, by_name;
    LIST(struct known_function *) functions;
};

static struct file_lines *file_named(struct counting *counting, const char *name)
{
    struct file_lines *file = map_slot(&counting->files, name, strlen(name), sizeof *file);
    if (!file->name) {
        file->name = name;
        LIST_PUSH(counting->arena, counting->result->files, file);
    }
    return file;
}

static struct known_function *function_named(struct counting *counting, const char *name, const char *file,
                                             int64_t line)
{
    const char *key = string_format(counting->scratch, "%s %s", name, file);
    struct known_function *function = map_slot(&counting->by_name, key, strlen(key), sizeof *function);
    if (!function->file) {
        *function = (struct known_function){.file = file_named(counting, file),
                                            .counts = {.name = name, .line = line}};
        LIST_PUSH(counting->scratch, counting->functions, function);
    }
    return function;
}

static void add_line(struct counting *counting, struct known_function *function, struct graph_line place,
                     int64_t inputs)
{
    struct file_lines *file =
        string_equals(place.file, function->file->name) ? function->file : file_named(counting, place.file);
    LIST_PUSH(counting->arena, file->lines, (struct line_row){place.line, inputs});
    LIST_PUSH(counting->scratch, function->lines, (struct line_row){place.line, inputs});
    function->counts.inputs = inputs > function->counts.inputs ? inputs : function->counts.inputs;
}

static void add_blocks(struct counting *counting, const struct graph *graph,
                       const struct graph_function *outlined, struct map *outlined_names)
{
    const struct function_row *row = outlined->row;
    struct known_function *function = function_named(counting, row->name, row->file, row->line);
    add_line(counting, function, (struct graph_line){row->file, row->line},
             graph->blocks.items[outlined->first_block].inputs);
    *(struct known_function **)map_slot(outlined_names, row->name, strlen(row->name),
                                        sizeof(struct known_function *)) = function;
    for (uint32_t i = outlined->first_block; i < outlined->end_block; i++) {
        const struct graph_block *block = &graph->blocks.items[i];
        for (size_t j = 0; j < block->lines.count && block->is_counted; j++)
            add_line(counting, function, block->lines.items[j], block->inputs);
    }
}

/* After #line, a site may be in another file than its function's name. */
static void add_sites(struct counting *counting, const struct coverage *coverage, const struct map *outlined)
{
    struct known_function *function = NULL;
    struct file_lines *file = NULL;
    LIST_EACH (label, coverage->labels) {
        const struct site_row *site = label->site;
        if (!file || !string_equals(file->name, site->file)) {
            file = file_named(counting, site->file);
            file->labels = label;
            function = NULL;
        }
        file->label_count++;
        if (!function || !string_equals(function->counts.name, site->function)) {
            const char *key = string_format(counting->scratch, "%s %s", site->function, site->file);
            struct known_function *const *elsewhere =
                (struct known_function *const *)map_find(outlined, site->function, strlen(site->function));
            function = elsewhere && !map_has(&counting->by_name, key)
                           ? *elsewhere
                           : function_named(counting, site->function, site->file, site->line);
        }
        if (label == file->labels || site != label[-1].site)
            add_line(counting, function, (struct graph_line){site->file, site->line}, site->reaching_inputs);
    }
}

static int compare_lines(const void *left, const void *right)
{
    const struct line_row *one = left, *other = right;
    return one->line != other->line ? (one->line > other->line) - (one->line < other->line)
                                    : (one->inputs < other->inputs) - (one->inputs > other->inputs);
}

/* Keeps the highest count of each line. Returns how many were reached. */
static size_t merge_lines(struct line_row *lines, size_t *count)
{
    size_t kept = 0, reached = 0;
    if (*count > 0)
        qsort(lines, *count, sizeof *lines, compare_lines);
    for (size_t i = 0; i < *count; i++) {
        if (kept > 0 && lines[kept - 1].line == lines[i].line)
            continue;
        lines[kept++] = lines[i];
        reached += lines[i].inputs > 0;
    }
    *count = kept;
    return reached;
}

static int compare_functions(const void *left, const void *right)
{
    const struct function_lines *one = left, *other = right;
    return one->line != other->line ? (one->line > other->line) - (one->line < other->line)
                                    : strcmp(one->name, other->name);
}

static int compare_files(const void *left, const void *right)
{
    return strcmp((*(struct file_lines *const *)left)->name, (*(struct file_lines *const *)right)->name);
}

static void finish_file(struct file_lines *file, struct tally_of_lines *total)
{
    struct tally_of_lines *tally = &file->tally;
    tally->reached_lines = merge_lines(file->lines.items, &file->lines.count);
    tally->lines = file->lines.count;
    tally->functions = file->functions.count;
    LIST_EACH (function, file->functions)
        tally->entered_functions += function->inputs > 0;
    if (file->functions.count > 0)
        qsort(file->functions.items, file->functions.count, sizeof *file->functions.items, compare_functions);
    total->lines += tally->lines;
    total->reached_lines += tally->reached_lines;
    total->functions += tally->functions;
    total->entered_functions += tally->entered_functions;
}

struct program_lines lines_count(struct arena *arena, const struct coverage *coverage,
                                 const struct graph *graph)
{
    struct program_lines result = {0};
    struct arena *scratch = arena_new();
    struct counting counting = {arena, scratch, &result, {.arena = arena}, {.arena = scratch}, {0}};
    struct map outlined = {.arena = scratch};
    for (size_t i = 0; i < graph->function_count; i++)
        if (graph->functions[i].row->name && graph->functions[i].row->counter_count > 0)
            add_blocks(&counting, graph, &graph->functions[i], &outlined);
    add_sites(&counting, coverage, &outlined);
    LIST_EACH (each, counting.functions) {
        struct known_function *function = *each;
        function->counts.reached_lines = merge_lines(function->lines.items, &function->lines.count);
        function->counts.lines = function->lines.count;
        LIST_PUSH(arena, function->file->functions, function->counts);
    }
    LIST_EACH (file, result.files)
        finish_file(*file, &result.tally);
    if (result.files.count > 0)
        qsort((void *)result.files.items, result.files.count, sizeof(struct file_lines *), compare_files);
    arena_free(scratch);
    return result;
}
