#include "compile/rewrite/record_text.h"

#include "base/embedded.h"
#include "base/hash.h"
#include "base/json.h"
#include "coverage/replay/record.h"

#include <inttypes.h>

void record_text_add_constants(const struct record_shape *shape, struct text *output)
{
    const struct text *description = &shape->description;
    size_t flags = shape->label_count + shape->counter_count, closest_at = record_closest_at(flags),
           bytes =
               closest_at + (shape->has_closest ? shape->label_count * sizeof(struct __finecov_closest) : 0);
    text_add_format(output,
                    "enum { __finecov_sites = %zu, __finecov_labels = %zu, __finecov_flags = %zu, "
                    "__finecov_closest_at = %zu, __finecov_bytes = %zu, __finecov_description_size = %zu };\n"
                    "static const char __finecov_name[] = \"/%016" PRIx64 "-%zu-%zu-%zu\";\n",
                    shape->site_count, shape->label_count, flags, closest_at, bytes, description->length,
                    hash_bytes(description->bytes, description->length), shape->site_count, bytes,
                    description->length);
}

void record_text_add_description(const struct record_shape *shape, struct text *output)
{
    text_add(output, "static const char __finecov_description[__finecov_description_size + 1] = ");
    text_add_c_literal(output, shape->description.bytes, shape->description.length);
    text_add(output, ";\n");
}

const char *record_text_of_unlabelled(struct arena *arena, const struct unlabelled_file *files, size_t count)
{
    struct record_shape shape = {.description.arena = arena};
    json_t *entries = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(entries,
                              json_pack("[o o]", json_of_text(files[i].name), json_of_text(files[i].reason)));
    text_add(&shape.description,
             json_as_text(arena, json_pack("{si so}", "format", RECORD_FORMAT, "unlabelled", entries),
                          JSON_COMPACT));
    struct text header = {.arena = arena};
    /* Other tools that count code then leave it out, and the object does not name a temporary file. */
    text_add(&header,
             "#pragma GCC system_header\n#line 1 \"<finecov>\"\n"
             "#if defined __linux__ && !defined __ASSEMBLER__ && "
             "(defined __i386__ || (defined __LP64__ && (defined __x86_64__ || defined __aarch64__)))\n");
    record_text_add_constants(&shape, &header);
    record_text_add_description(&shape, &header);
    text_add_format(&header,
                    "#if defined __x86_64__\n%s#elif defined __i386__\n%s#else\n%s#endif\n%s#endif\n",
                    embedded_x86_64, embedded_i386, embedded_aarch64, embedded_measure);
    return text_string(&header);
}
