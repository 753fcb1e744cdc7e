#include "report/lcov.h"

#include "base/file.h"
#include "base/map.h"
#include "report/groups.h"
#include "report/table.h"

#include <string.h>

struct function_row {
    const struct site_row *first;
    int64_t inputs;
};

static void print_functions(struct arena *arena, const struct group *file, FILE *stream)
{
    struct map known = {.arena = arena};
    LIST(struct function_row *) functions = {0};
    for (const struct label_row *label = file->first; label < file->first + file->labels; label++) {
        const struct site_row *site = label->site;
        struct function_row *row = map_slot(&known, site->function, strlen(site->function), sizeof *row);
        if (!row->first) {
            row->first = site;
            LIST_PUSH(arena, functions, row);
        }
        row->inputs = site->reaching_inputs > row->inputs ? site->reaching_inputs : row->inputs;
    }
    size_t entered = 0;
    LIST_EACH (row, functions)
        fprintf(stream, "FN:%lld,%s\n", (long long)(*row)->first->line, (*row)->first->function);
    LIST_EACH (row, functions) {
        fprintf(stream, "FNDA:%lld,%s\n", (long long)(*row)->inputs, (*row)->first->function);
        entered += (*row)->inputs > 0;
    }
    fprintf(stream, "FNF:%zu\nFNH:%zu\n", functions.count, entered);
}

/* Returns how many inputs reach the line, or -1 if it has no feasible label. */
static int64_t print_branches(const struct coverage *coverage, const struct label_row *first,
                              const struct label_row *end, FILE *stream)
{
    int64_t inputs = -1;
    unsigned block = 0, branch = 0;
    for (const struct label_row *label = first; label < end; label++) {
        if (label > first && label->site != label[-1].site && branch > 0) {
            block++;
            branch = 0;
        }
        enum status status = coverage_status(coverage, label);
        if (status == STATUS_INFEASIBLE)
            continue;
        fprintf(stream, "BRDA:%lld,%u,%u,", (long long)label->site->line, block, branch++);
        if (status == STATUS_UNREACHED)
            fputs("-\n", stream);
        else
            fprintf(stream, "%lld\n", (long long)label->covering_inputs);
        inputs = label->site->reaching_inputs > inputs ? label->site->reaching_inputs : inputs;
    }
    return inputs;
}

static void print_lines(const struct coverage *coverage, const struct group *file, FILE *stream)
{
    size_t lines = 0, reached = 0;
    const struct label_row *last = file->first + file->labels;
    for (const struct label_row *first = file->first, *end = first; first < last; first = end) {
        while (end < last && end->site->line == first->site->line)
            end++;
        int64_t inputs = print_branches(coverage, first, end, stream);
        if (inputs >= 0)
            fprintf(stream, "DA:%lld,%lld\n", (long long)first->site->line, (long long)inputs);
        lines += inputs >= 0;
        reached += inputs > 0;
    }
    fprintf(stream, "BRF:%zu\nBRH:%zu\nLF:%zu\nLH:%zu\n", group_feasible(file),
            file->by_status[STATUS_COVERED], lines, reached);
}

void lcov_print(struct arena *arena, const struct coverage *coverage, FILE *stream)
{
    group_list files = groups_count(arena, coverage, BY_FILE);
    LIST_EACH (file, files) {
        const struct source_row *source = coverage_source(coverage, (*file)->name);
        /* The format has no way to quote a line end. */
        bool is_spellable = source && !strpbrk(source->path, "\r\n");
        if (!is_spellable || !(source->text || file_is_regular(source->path))) {
            fputs("finecov: warning: ", stderr);
            print_plain((*file)->name, stderr);
            fprintf(stderr, " is left out, since %s\n",
                    is_spellable ? "there is no such file" : "lcov cannot name it");
            continue;
        }
        fprintf(stream, "TN:\nSF:%s\n", source->path);
        print_functions(arena, *file, stream);
        print_lines(coverage, *file, stream);
        fputs("end_of_record\n", stream);
    }
}
