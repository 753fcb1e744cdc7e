#include "rewrite/measure.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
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

/* Without the line markers, which may name temporary files. */
static uint64_t hash_tokens(const struct source *source)
{
    uint64_t hash = 0;
    LIST_EACH (token, source->tokens)
        hash = hash_pair(hash, hash_bytes(source->text.bytes + token->offset, token->length));
    return hash;
}

/* A path is in hexadecimal, since JSON cannot hold bytes that are not UTF-8. */
static void describe_sources(const struct source *source, site_list sites, struct text *json)
{
    struct arena *scratch = arena_new();
    bool *is_described = ARENA_ARRAY(scratch, bool, source->files.count);
    LIST_EACH (site, sites) {
        uint32_t file = source->tokens.items[site_anchor((*site)->node, (*site)->capture)].file;
        if (is_described[file])
            continue;
        is_described[file] = true;
        const char *path = path_absolute(scratch, source->files.items[file].name);
        text_add(json, site == sites.items ? "[" : ",[");
        text_add_json(json, (*site)->file);
        text_add(json, ",\"");
        for (const char *at = path; *at; at++)
            text_add_format(json, "%02x", (unsigned char)*at);
        text_add_format(json, "\",\"%" PRIx64 "\"]",
                        hash_string(file_is_regular(path) ? file_read_or_empty(scratch, path) : ""));
    }
    arena_free(scratch);
}

struct measure measure_prepare(struct arena *arena, const struct source *source, site_list sites)
{
    struct measure measure = {.site_count = sites.count, .description.arena = arena};
    text_add_format(&measure.description, "{\"format\":%d,\"text\":\"%" PRIx64 "\",\"sources\":[",
                    RECORD_FORMAT, hash_tokens(source));
    describe_sources(source, sites, &measure.description);
    text_add(&measure.description, "],\"sites\":[\n");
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
    /* ThreadSanitizer has to see a fork, and does not see this one. */
    if (!dialect->checks_threads)
        text_add(output, embedded_server);
}

void measure_add_description(const struct measure *measure, struct text *output)
{
    text_add(output,
             "# 1 \"<finecov>\"\nstatic const char __finecov_description[__finecov_description_size + 1] = ");
    text_add_c_literal(output, measure->description.bytes, measure->description.length);
    text_add(output, ";\n");
}
