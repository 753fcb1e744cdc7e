#include "report/listing.h"

#include "report/table.h"

#include <inttypes.h>

void listing_print_text(const struct coverage *coverage, FILE *stream)
{
    LIST_EACH (label, coverage->labels) {
        print_plain(label->site->file, stream);
        fprintf(stream, ":%" PRId64 ": %s ", label->site->line, label->id);
        if (coverage->program || label->reason)
            fprintf(stream, "%-10s ", status_name(coverage_status(coverage, label)));
        fprintf(stream, "%-3s [%s] ", label->criterion, label->variant);
        bool is_constant = string_equals(label->predicate, "1");
        fputs(is_constant ? "always, at " : "", stream);
        print_plain(!is_constant                 ? label->predicate
                    : label->site->expression[0] ? label->site->expression
                                                 : label->site->function,
                    stream);
        fputs(label->reason ? "  // " : "", stream);
        print_plain(label->reason ? label->reason : "", stream);
        fputc('\n', stream);
    }
}

static void add_label(struct text *json, const struct coverage *coverage, const struct label_row *label)
{
    const char *const fields[][2] = {
        {"id", label->id},
        {"criterion", label->criterion},
        {"variant", label->variant},
        {"file", label->site->file},
        {"function", label->site->function},
        {"expression", label->site->expression},
        {"predicate", label->predicate},
        {"status", status_name(coverage_status(coverage, label))},
        {"reason", label->reason},
    };
    text_add(json, "{");
    for (size_t i = 0; i < COUNT_OF(fields) && fields[i][1]; i++) {
        text_add_format(json, "\"%s\": ", fields[i][0]);
        text_add_json(json, fields[i][1]);
        text_add(json, ", ");
    }
    text_add_format(json, "\"line\": %" PRId64, label->site->line);
    if (coverage->program)
        text_add_format(json,
                        ", \"covering_inputs\": %" PRId64 ", \"reaching_inputs\": %" PRId64
                        ", \"site_runs\": %" PRId64,
                        label->covering_inputs, label->site->reaching_inputs, label->site->runs);
    const struct input_row *first = coverage_first_input(coverage, label);
    if (first) {
        text_add(json, ", \"first_input\": ");
        text_add_json(json, first->path);
    }
    if (first && first->found_ms != FOUND_UNKNOWN)
        text_add_format(json, ", \"found_ms\": %" PRId64, first->found_ms);
    text_add(json, "}");
}

void listing_print_json_array(const struct coverage *coverage, FILE *stream)
{
    struct text line = {.arena = arena_new()};
    fputc('[', stream);
    LIST_EACH (label, coverage->labels) {
        line.length = 0;
        text_add(&line, label == coverage->labels.items ? "\n" : ",\n");
        add_label(&line, coverage, label);
        fputs(text_string(&line), stream);
    }
    fputs("\n]", stream);
    arena_free(line.arena);
}

void listing_print_json(const struct coverage *coverage, const char *members, FILE *stream)
{
    fprintf(stream, "{\"format\": %d, %s, \"labels\": ", LISTING_FORMAT, members);
    listing_print_json_array(coverage, stream);
    fputs("}\n", stream);
}
