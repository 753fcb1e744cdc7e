#include "compile/rewrite/measure.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/path.h"
#include "compile/rewrite/operands.h"
#include "coverage/replay/record.h"
#include "label/describe.h"

#include <inttypes.h>

static const char *const system_calls[] = {
    [ARCHITECTURE_X86_64] = embedded_x86_64,
    [ARCHITECTURE_I386] = embedded_i386,
    [ARCHITECTURE_AARCH64] = embedded_aarch64,
};

/* `operands` has those of the label before, if they are described. */
static json_t *describe_label(struct arena *scratch, const struct labelled *labelled, const struct site *site,
                              const struct label *label, struct text *operands)
{
    const struct source *source = &labelled->source;
    json_t *fields = json_pack("[s s o o]", string_format(scratch, "%016" PRIx64, label->id),
                               label->criterion, json_of_text(label->variant),
                               json_of_text(describe_predicate(scratch, source, label->predicate)));
    const char *own = operands ? operands_describe(scratch, source, &labelled->dialect, site, label) : NULL;
    bool has_operands = own && !string_equals(own, text_string(operands));
    if (label->reason)
        json_array_append_new(fields, json_of_text(label->reason));
    else if (label_is_free(site, label))
        json_array_append_new(fields, json_true());
    else if (has_operands)
        json_array_append_new(fields, json_integer(0));
    if (has_operands) {
        json_array_append_new(fields, json_of_text(own));
        operands->length = 0;
        text_add(operands, own);
    }
    return fields;
}

static json_t *describe_site(const struct labelled *labelled, size_t index, struct text *operands)
{
    const struct site *site = labelled->sites.items[index],
                      *previous = index > 0 ? labelled->sites.items[index - 1] : NULL;
    struct arena *scratch = arena_new();
    json_t *fields =
        json_pack("[I o o o]", (json_int_t)site->line,
                  json_of_text(previous && previous->file == site->file ? "" : site->file),
                  json_of_text(previous && previous->function == site->function ? "" : site->function->name),
                  json_of_text(describe_span(scratch, &labelled->source, site_span(site->node))));
    LIST_EACH (label, site->labels)
        json_array_append_new(fields, describe_label(scratch, labelled, site, label, operands));
    arena_free(scratch);
    return fields;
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
static json_t *describe_sources(const struct source *source, const char *const *names)
{
    struct arena *scratch = arena_new();
    json_t *sources = json_array();
    for (size_t file = 0; file < source->files.count; file++) {
        if (!names[file])
            continue;
        const char *path = path_absolute(scratch, source->files.items[file].name);
        struct text digits = {.arena = scratch};
        for (const char *at = path; *at; at++)
            text_add_format(&digits, "%02x", (unsigned char)*at);
        uint64_t hash = hash_string(file_is_regular(path) ? file_read_or_empty(scratch, path) : "");
        json_array_append_new(sources, json_pack("[o s s]", json_of_text(names[file]), text_string(&digits),
                                                 string_format(scratch, "%" PRIx64, hash)));
    }
    arena_free(scratch);
    return sources;
}

struct record_shape measure_prepare(struct arena *arena, const struct labelled *labelled, enum mode mode)
{
    site_list sites = labelled->sites;
    struct record_shape shape = {.site_count = sites.count,
                                 .counter_count = labelled->outline.counters.count,
                                 .has_closest = mode == MODE_SEARCH && sites.count > 0,
                                 .description.arena = arena};
    struct text operands = {.arena = arena};
    json_t *described = json_array();
    for (size_t i = 0; i < sites.count; i++) {
        json_array_append_new(described, describe_site(labelled, i, shape.has_closest ? &operands : NULL));
        shape.label_count += sites.items[i]->labels.count;
    }
    json_t *description = json_pack(
        "{si ss sb so so so}", "format", RECORD_FORMAT, "text",
        string_format(arena, "%" PRIx64, hash_tokens(&labelled->source)), "closest", shape.has_closest,
        "sources", describe_sources(&labelled->source, labelled->outline.file_names), "sites", described,
        "outline", json_loads(labelled->outline.json, JSON_ALLOW_NUL, NULL));
    text_add(&shape.description, json_as_text(arena, description, JSON_COMPACT));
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
