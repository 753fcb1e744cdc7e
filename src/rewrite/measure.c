#include "rewrite/measure.h"

#include "base/embedded.h"
#include "base/hash.h"
#include "coverage/record.h"
#include "label/describe.h"

#include <inttypes.h>

static const char *const system_calls[] = {
    [ARCHITECTURE_X86_64] = embedded_x86_64,
    [ARCHITECTURE_I386] = embedded_i386,
    [ARCHITECTURE_AARCH64] = embedded_aarch64,
};

static void add_strings(struct text *json, const char *const *strings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text_add_json(json, strings[i]);
        text_add(json, i + 1 < count ? "," : "");
    }
}

static void describe_site(const struct source *source, const struct site *site, const struct site *previous,
                          struct text *json)
{
    struct arena *scratch = arena_new();
    const char *place[] = {previous && previous->file == site->file ? "" : site->file,
                           previous && previous->function == site->function ? "" : site->function->name,
                           describe_span(scratch, source, site_span(site->node))};
    text_add_format(json, "%s[%u,", previous ? ",\n" : "", site->line);
    add_strings(json, place, COUNT_OF(place));
    LIST_EACH (label, site->labels) {
        const char *fields[] = {string_format(scratch, "%016" PRIx64, label->id), label->criterion,
                                label->variant, describe_predicate(scratch, source, label->predicate),
                                label->reason};
        text_add(json, ",[");
        add_strings(json, fields, COUNT_OF(fields) - !label->reason);
        text_add(json, !label->reason && label_is_free(site, label) ? ",true]" : "]");
    }
    text_add(json, "]");
    arena_free(scratch);
}

struct measure measure_prepare(struct arena *arena, const struct source *source, site_list sites)
{
    struct measure measure = {.site_count = sites.count, .description.arena = arena};
    text_add_format(&measure.description, "{\"format\":%d,\"sites\":[\n", RECORD_FORMAT);
    for (size_t i = 0; i < sites.count; i++) {
        describe_site(source, sites.items[i], i > 0 ? sites.items[i - 1] : NULL, &measure.description);
        measure.label_count += sites.items[i]->labels.count;
    }
    text_add(&measure.description, "]}\n");
    return measure;
}

void measure_add_runtime(const struct measure *measure, const struct dialect *dialect, struct text *output)
{
    const struct text *description = &measure->description;
    text_add_format(
        output,
        "# 1 \"<finecov>\"\n"
        "enum { __finecov_sites = %zu, __finecov_labels = %zu, __finecov_description_size = %zu };\n"
        "static const char __finecov_name[] = \"/%016" PRIx64 "-%zu-%zu-%zu\";\n",
        measure->site_count, measure->label_count, description->length,
        hash_bytes(description->bytes, description->length), measure->site_count, measure->label_count,
        description->length);
    text_add(output, system_calls[dialect->architecture]);
    text_add(output, embedded_measure);
}

void measure_add_description(const struct measure *measure, struct text *output)
{
    text_add(output,
             "# 1 \"<finecov>\"\nstatic const char __finecov_description[__finecov_description_size + 1] = ");
    text_add_c_literal(output, measure->description.bytes, measure->description.length);
    text_add(output, ";\n");
}
