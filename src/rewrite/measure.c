#include "rewrite/measure.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "coverage/record.h"
#include "label/describe.h"
#include "rewrite/operands.h"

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

/* `operands` has those of the label before, if they are described. */
static void describe_site(const struct labelled *labelled, size_t index, struct text *operands,
                          struct text *json)
{
    const struct source *source = &labelled->source;
    const struct site *site = labelled->sites.items[index],
                      *previous = index > 0 ? labelled->sites.items[index - 1] : NULL;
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
        const char *own =
            operands ? operands_describe(scratch, source, &labelled->dialect, site, label) : NULL;
        bool has_operands = own && !string_equals(own, text_string(operands));
        if (!label->reason)
            text_add(json, label_is_free(site, label) ? ",true" : has_operands ? ",0" : "");
        if (has_operands) {
            text_add(json, ",");
            text_add_json(json, own);
            operands->length = 0;
            text_add(operands, own);
        }
        text_add(json, "]");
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
static void describe_sources(const struct source *source, const char *const *names, struct text *json)
{
    struct arena *scratch = arena_new();
    const char *start = "[";
    for (size_t file = 0; file < source->files.count; file++) {
        if (!names[file])
            continue;
        const char *path = path_absolute(scratch, source->files.items[file].name);
        text_add(json, start);
        start = ",[";
        text_add_json(json, names[file]);
        text_add(json, ",\"");
        for (const char *at = path; *at; at++)
            text_add_format(json, "%02x", (unsigned char)*at);
        text_add_format(json, "\",\"%" PRIx64 "\"]",
                        hash_string(file_is_regular(path) ? file_read_or_empty(scratch, path) : ""));
    }
    arena_free(scratch);
}

struct record_shape measure_prepare(struct arena *arena, const struct labelled *labelled, enum mode mode)
{
    site_list sites = labelled->sites;
    struct record_shape shape = {.site_count = sites.count,
                                 .counter_count = labelled->outline.counters.count,
                                 .has_closest = mode == MODE_SEARCH && sites.count > 0,
                                 .description.arena = arena};
    struct text *json = &shape.description, operands = {.arena = arena};
    text_add_format(json, "{\"format\":%d,\"text\":\"%" PRIx64 "\",\"closest\":%s,\"sources\":[",
                    RECORD_FORMAT, hash_tokens(&labelled->source), shape.has_closest ? "true" : "false");
    describe_sources(&labelled->source, labelled->outline.file_names, json);
    text_add(json, "],\"sites\":[\n");
    for (size_t i = 0; i < sites.count; i++) {
        describe_site(labelled, i, shape.has_closest ? &operands : NULL, json);
        shape.label_count += sites.items[i]->labels.count;
    }
    text_add_format(json, "],\n\"outline\":%s}\n", labelled->outline.json);
    return shape;
}

void measure_add_runtime(const struct record_shape *shape, const struct dialect *dialect, struct text *output)
{
    text_add(output, "# 1 \"<finecov>\"\n");
    record_text_add_constants(shape, output);
    text_add(output, "static const char __finecov_description[__finecov_description_size + 1];\n");
    text_add(output, system_calls[dialect->architecture]);
    text_add(output, embedded_measure);
    /* ThreadSanitizer has to see a fork, and does not see this one. */
    if (!dialect->checks_threads)
        text_add(output, embedded_server);
}

void measure_add_description(const struct record_shape *shape, struct text *output)
{
    text_add(output, "# 1 \"<finecov>\"\n");
    record_text_add_description(shape, output);
}
