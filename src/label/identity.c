#include "label/identity.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "label/root.h"
#include "label/syntax/macros.h"

#include <string.h>

static const uint64_t hash_base = UINT64_C(0x9e3779b97f4a7c15);

struct identity {
    struct arena *arena;
    struct originals *originals;
    const char *root;
    const char **paths;
    struct map ranks;
    struct map restless_macros;
    const struct function *function;
    uint64_t function_hash;
    /* Polynomial hashes of the function's first n tokens, which give the hash of any span in constant time.
     */
    LIST(uint64_t) prefixes, powers;
};

/* Their values change when code moves, or with each build. */
static const char *const restless_words[] = {"__LINE__",      "__COUNTER__", "__FILE__", "__FILE_NAME__",
                                             "__BASE_FILE__", "__DATE__",    "__TIME__", "__TIMESTAMP__"};

/* Pasting may make the name of any other macro. */
static bool is_restless(const struct macro *macro, const void *context)
{
    (void)context;
    for (size_t i = 0; i < COUNT_OF(restless_words); i++)
        if (strstr(macro->definition, restless_words[i]))
            return true;
    return strstr(macro->definition, "##") != NULL;
}

struct identity *identity_new(struct arena *arena, struct originals *originals, const char *root)
{
    const struct source *source = originals->source;
    struct identity *identity = ARENA_NEW(arena, struct identity);
    *identity = (struct identity){
        .arena = arena,
        .originals = originals,
        .root = root ? path_absolute(arena, root) : root_find(arena, source->files.items[0].name),
        .paths = ARENA_ARRAY(arena, const char *, source->files.count),
        .ranks.arena = arena,
        .restless_macros = macros_reaching(arena, source, is_restless, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(restless_words); i++) {
        const char *word = restless_words[i];
        *(const char **)map_slot(&identity->restless_macros, word, strlen(word), sizeof word) = word;
    }
    LIST_PUSH(arena, identity->powers, 1);
    return identity;
}

const char *identity_path(struct identity *identity, uint32_t file)
{
    if (identity->paths[file])
        return identity->paths[file];
    /* A name from #line may be of no file, and then must not depend on the working folder. */
    const char *path = identity->originals->source->files.items[file].name;
    if (file_exists(path))
        path = path_absolute(identity->arena, path);
    const char *below = path[0] == '/' ? path_below(identity->root, path) : NULL;
    identity->paths[file] = below ? below : path;
    return identity->paths[file];
}

static uint64_t hash_tokens(const char *text, const struct token *tokens, struct span span)
{
    uint64_t hash = 0;
    for (uint32_t i = span.first; i < span.end; i++)
        hash = hash * hash_base + hash_bytes(text + tokens[i].offset, tokens[i].length);
    return hash;
}

/* Without what __LINE__, __COUNTER__ and __FILE__ can put into a token. */
static uint64_t hash_masked(const char *text, const struct token *token)
{
    if (token->kind != TOKEN_WORD && token->kind != TOKEN_PUNCTUATION)
        return 0;
    uint64_t hash = 0;
    for (const char *at = text + token->offset; at < text + token->offset + token->length; at++)
        if (*at < '0' || *at > '9')
            hash = hash * hash_base + (unsigned char)*at;
    return hash;
}

/* A macro's whole expansion lands on the line where its invocation starts. */
static bool is_line_restless(const struct identity *identity, const struct original *original,
                             struct span line)
{
    size_t end = line.end;
    for (size_t i = line.first; i < end; i++) {
        const struct token *token = &original->tokens.items[i];
        if (macros_reached_by(&identity->restless_macros, original->text, token))
            return true;
        if (i < line.end && token->kind == TOKEN_WORD &&
            map_find(&identity->originals->source->macro_names, original->text + token->offset,
                     token->length)) {
            size_t last = original_invocation_end(original, i);
            end = last >= end ? last + 1 : end;
        }
    }
    return line.first == line.end;
}

/* Where a line may hold its own number or its file's name, the line as it was written stands in for the
 * literals. Returns the end of the line. */
static uint32_t add_line(struct identity *identity, uint32_t first, uint32_t limit)
{
    const struct source *source = identity->originals->source;
    const struct token *tokens = source->tokens.items;
    const struct original *original = original_of(identity->originals, tokens[first].file);
    struct span line = original_line(original, tokens[first].line);
    bool is_masked = is_line_restless(identity, original, line);
    uint64_t written = is_masked ? hash_tokens(original->text, original->tokens.items, line) : 0;
    uint32_t i = first;
    for (; i < limit && tokens[i].line == tokens[first].line && tokens[i].file == tokens[first].file; i++) {
        uint64_t hash = is_masked ? hash_masked(source->text.bytes, &tokens[i])
                                  : hash_bytes(source->text.bytes + tokens[i].offset, tokens[i].length);
        uint64_t prefix =
            identity->prefixes.items[identity->prefixes.count - 1] * hash_base + (hash ? hash : written);
        LIST_PUSH(identity->arena, identity->prefixes, prefix);
    }
    return i;
}

void identity_enter(struct identity *identity, const struct function *function)
{
    struct span span = function->body->span;
    uint32_t file = identity->originals->source->tokens.items[span.first].file;
    identity->function = function;
    identity->function_hash =
        hash_pair(hash_string(identity_path(identity, file)), hash_string(function->name));
    identity->prefixes.count = 0;
    LIST_PUSH(identity->arena, identity->prefixes, 0);
    for (uint32_t i = span.first; i < span.end;)
        i = add_line(identity, i, span.end);
    while (identity->powers.count < identity->prefixes.count) {
        uint64_t power = identity->powers.items[identity->powers.count - 1] * hash_base;
        LIST_PUSH(identity->arena, identity->powers, power);
    }
}

uint64_t identity_of_candidate(struct identity *identity, struct span span, const char *criterion)
{
    struct span body = identity->function->body->span;
    uint64_t tokens = 0;
    if (span.first >= body.first && span.first <= span.end && span.end <= body.end)
        tokens =
            identity->prefixes.items[span.end - body.first] -
            identity->prefixes.items[span.first - body.first] * identity->powers.items[span.end - span.first];
    uint64_t key = hash_pair(hash_pair(identity->function_hash, tokens), hash_string(criterion));
    uint32_t *rank = map_slot(&identity->ranks, &key, sizeof key, sizeof *rank);
    return hash_pair(key, (*rank)++);
}

uint64_t identity_of_label(uint64_t candidate, const char *variant)
{
    return hash_pair(candidate, hash_string(variant));
}
