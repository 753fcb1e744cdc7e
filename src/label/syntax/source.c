#include "label/syntax/source.h"

#include <string.h>

/* Fewer blank lines than this are kept as they are, and more become a line marker. */
enum { LONGEST_GAP_LINES = 4 };

struct place {
    uint32_t file, line;
};

struct reader {
    struct arena *arena;
    struct source *source;
    const char *input;
    struct map file_indexes;
    uint32_t file;        /* that the input is in */
    uint32_t line_shift;  /* added to a line of the input, modulo 2^32, it gives the line in that file */
    struct place written; /* where the compiler will believe the end of the output to be */
    size_t markers;
    size_t previous_end; /* of the last token, in the input */
    size_t brackets;
    uint32_t chains[SOURCE_DEEPEST_BRACKETS + 2]; /* for each open bracket, the operators since a separator */
};

/* Reads the tokens that follow the `#`. */
static struct lexer directive_lexer(const char *text, const struct token *directive)
{
    struct lexer lexer = lexer_start(text, (size_t)directive->offset + directive->length);
    lexer.at = (size_t)directive->offset + 1;
    lexer.is_line_start = false;
    return lexer;
}

/* Reads these words, which are separated by single spaces, if they come next. */
static bool take_words(struct lexer *lexer, const char *words)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        struct token word;
        if (!lexer_next(lexer, &word) || word.length != length ||
            memcmp(lexer->text + word.offset, words, length) != 0)
            return false;
        words += length + (words[length] == ' ');
    }
    return true;
}

static const char *unquote(struct arena *arena, const char *quoted, size_t length)
{
    struct text name = {.arena = arena};
    for (size_t i = 1; i + 1 < length; i++) {
        char byte = quoted[i];
        if (byte == '\\') {
            unsigned value = 0, digits = 0;
            for (; digits < 3 && i + 2 < length && quoted[i + 1] >= '0' && quoted[i + 1] <= '7'; digits++)
                value = value * 8 + (unsigned)(quoted[++i] - '0');
            if (digits == 0) {
                i++;
                value = quoted[i] == 'n' ? '\n' : quoted[i] == 't' ? '\t' : (unsigned char)quoted[i];
            }
            byte = (char)value;
        }
        text_add_char(&name, byte);
    }
    return text_string(&name);
}

static uint32_t find_file(struct reader *reader, const char *quoted, size_t length, bool is_system)
{
    struct source *source = reader->source;
    uint32_t *number = map_slot(&reader->file_indexes, quoted, length, sizeof *number);
    if (*number == 0) {
        struct source_file file = {.name = unquote(reader->arena, quoted, length),
                                   .quoted = arena_copy(reader->arena, quoted, length),
                                   .is_system = is_system};
        LIST_PUSH(reader->arena, source->files, file);
        *number = (uint32_t)source->files.count;
    }
    return *number - 1;
}

static bool is_at_line_start(const struct text *text)
{
    return text->length == 0 || text->bytes[text->length - 1] == '\n';
}

static void end_line(struct reader *reader)
{
    if (!is_at_line_start(&reader->source->text)) {
        text_add_char(&reader->source->text, '\n');
        reader->written.line++;
    }
}

/* `# LINE "FILE" FLAGS`, where flag 1 enters a file, 2 returns to one, and 3 marks a system header. gcc also
 * sets 3 on what a system macro expands to, so only a file's first marker says what kind of file it is. */
static void read_marker(struct reader *reader, const struct token *directive, struct lexer *lexer,
                        const struct token *number)
{
    const char *input = reader->input;
    uint32_t line = 0;
    for (uint32_t i = 0; i < number->length; i++)
        line = (uint32_t)((uint64_t)line * 10 + (input[number->offset + i] & 0xf));
    struct token name, flag;
    if (!lexer_next(lexer, &name) || input[name.offset] != '"')
        return;
    bool changes_file = false, is_system = false;
    while (lexer_next(lexer, &flag)) {
        changes_file |= token_is(input, &flag, "1") || token_is(input, &flag, "2");
        is_system |= token_is(input, &flag, "3");
    }
    /* gcc checks that a marker returns to the file that was current when the other was entered. */
    if (changes_file && reader->markers > 0 && reader->written.file != reader->file) {
        struct token here = {.file = reader->file, .line = directive->line + reader->line_shift};
        source_add_marker(reader->source, &here, &reader->source->text);
    }
    reader->file = find_file(reader, input + name.offset, name.length, is_system);
    reader->line_shift = line - directive->line - 1;

    /* The first marker names the main file, and under gcc -g the second names the working folder. */
    struct source *source = reader->source;
    bool is_head =
        source->tokens.count == 0 &&
        (reader->markers == 0 || (reader->markers == 1 && source->text.length == source->head_length &&
                                  string_ends_with(source->files.items[reader->file].name, "//")));
    reader->markers++;
    if (!is_head && !changes_file)
        return;
    end_line(reader);
    text_add_bytes(&source->text, input + directive->offset, directive->length);
    text_add_char(&source->text, '\n');
    reader->written = (struct place){reader->file, line};
    if (is_head)
        source->head_length = source->text.length;
}

static void read_definition(struct reader *reader, struct lexer *lexer, bool defines)
{
    struct token name;
    if (!lexer_next(lexer, &name))
        return;
    struct source *source = reader->source;
    struct macro macro = {
        .name = arena_copy(reader->arena, reader->input + name.offset, name.length),
        .definition = arena_copy(reader->arena, reader->input + lexer->at, lexer->length - lexer->at)};
    LIST_PUSH(
        reader->arena, source->definitions,
        (struct definition){(uint32_t)source->tokens.count, macro.name, defines ? macro.definition : NULL});
    if (!defines)
        return;
    LIST_PUSH(reader->arena, source->macros, macro);
    *(const char **)map_slot(&source->macro_names, macro.name, name.length, sizeof macro.definition) =
        macro.definition;
}

static void add_expanded(const struct source *source, struct lexer lexer, unsigned depth, struct text *text)
{
    enum { DEEPEST_MACRO = 8, LONGEST_PRAGMA_BYTES = 4096 };
    for (size_t start = lexer.at; text->length < LONGEST_PRAGMA_BYTES; start = lexer.at) {
        struct token word;
        if (!lexer_next(&lexer, &word))
            return;
        const char *const *definition =
            (const char *const *)map_find(&source->macro_names, lexer.text + word.offset, word.length);
        if (definition && (*definition)[0] != '(' && depth < DEEPEST_MACRO)
            add_expanded(source, lexer_start(*definition, strlen(*definition)), depth + 1, text);
        else
            text_add_bytes(text, lexer.text + start, lexer.at - start);
    }
}

/* clang expands macros in these pragmas when it compiles, but not in its -E output. Returns NULL for others.
 */
static const char *expanded_pragma(const struct reader *reader, const struct token *directive)
{
    static const char *const names[] = {"pack", "unroll", "unroll_and_jam", "clang loop", "GCC unroll"};
    for (size_t i = 0; i < COUNT_OF(names) && source_defines(reader->source, "__clang__"); i++) {
        struct lexer lexer = directive_lexer(reader->input, directive);
        if (!take_words(&lexer, "pragma") || !take_words(&lexer, names[i]))
            continue;
        struct text text = {.arena = reader->arena};
        text_add_format(&text, "#pragma %s", names[i]);
        add_expanded(reader->source, lexer, 0, &text);
        return text.bytes;
    }
    return NULL;
}

/* Brings the output to the token's line, and repeats the space before it. */
static void write_gap(struct reader *reader, const struct token *token)
{
    struct text *text = &reader->source->text;
    if (token->kind == TOKEN_DIRECTIVE)
        end_line(reader);
    if (token->file != reader->written.file || token->line < reader->written.line ||
        token->line - reader->written.line > LONGEST_GAP_LINES) {
        source_add_marker(reader->source, token, text);
    } else {
        for (uint32_t line = reader->written.line; line < token->line; line++)
            text_add_char(text, '\n');
    }
    reader->written = (struct place){token->file, token->line};
    if (!is_at_line_start(text)) {
        if (token->offset > reader->previous_end)
            text_add_char(text, ' ');
    } else if (token->kind != TOKEN_DIRECTIVE) {
        for (size_t at = token->offset; at > 0 && reader->input[at - 1] == ' '; at--)
            text_add_char(text, ' ');
    }
}

static void write_token(struct reader *reader, struct token token)
{
    struct source *source = reader->source;
    const char *spelling = reader->input + token.offset;
    token.file = reader->file;
    token.line += reader->line_shift;
    write_gap(reader, &token);
    reader->previous_end = (size_t)token.offset + token.length;
    const char *expanded = token.kind == TOKEN_DIRECTIVE ? expanded_pragma(reader, &token) : NULL;
    if (expanded) {
        spelling = expanded;
        token.length = (uint32_t)strlen(expanded);
    }
    token.offset = (uint32_t)source->text.length;
    text_add_bytes(&source->text, spelling, token.length);
    LIST_PUSH(reader->arena, source->tokens, token);
    if (token.kind == TOKEN_QUOTED)
        for (uint32_t i = 0; i < token.length; i++)
            reader->written.line += spelling[i] == '\n';
    if (token.kind == TOKEN_DIRECTIVE)
        end_line(reader);
}

/* Such input takes libclang minutes, or all of its stack. */
static bool check_nesting(struct reader *reader, char punctuation, struct error *error)
{
    if (punctuation == '(' || punctuation == '[' || punctuation == '{')
        reader->chains[++reader->brackets] = 0;
    else if (punctuation == ')' || punctuation == ']' || punctuation == '}')
        reader->brackets -= reader->brackets > 0;
    else
        reader->chains[reader->brackets]++;
    if (punctuation == ';' || punctuation == ',' || punctuation == ':' || punctuation == '}')
        reader->chains[reader->brackets] = 0;
    if (reader->brackets > SOURCE_DEEPEST_BRACKETS)
        return FAIL(error, "its brackets nest more than %d deep", SOURCE_DEEPEST_BRACKETS);
    return reader->chains[reader->brackets] <= SOURCE_LONGEST_CHAIN ||
           FAIL(error, "it has a chain of more than %d operators", SOURCE_LONGEST_CHAIN);
}

/* False if the directive is one that the compiler must see. */
static bool consume_directive(struct reader *reader, const struct token *directive)
{
    struct lexer lexer = directive_lexer(reader->input, directive);
    struct token word;
    if (!lexer_next(&lexer, &word))
        return true;
    if (word.kind == TOKEN_NUMBER)
        read_marker(reader, directive, &lexer, &word);
    else if (token_is(reader->input, &word, "define") || token_is(reader->input, &word, "undef"))
        read_definition(reader, &lexer, token_is(reader->input, &word, "define"));
    else
        return false;
    return true;
}

bool source_read(struct arena *arena, const char *bytes, size_t length, struct source *source,
                 struct error *error)
{
    *source = (struct source){.text.arena = arena, .macro_names.arena = arena};
    struct reader reader = {.arena = arena, .source = source, .input = bytes, .file_indexes.arena = arena};
    struct lexer lexer = lexer_start(bytes, length);
    for (struct token token; lexer_next(&lexer, &token);) {
        if (token.kind == TOKEN_DIRECTIVE && consume_directive(&reader, &token))
            continue;
        if (source->files.count == 0)
            break;
        write_token(&reader, token);
        if (token.kind == TOKEN_PUNCTUATION && !check_nesting(&reader, bytes[token.offset], error))
            return false;
    }
    end_line(&reader);
    return source->files.count > 0 || FAIL(error, "the compiler's -E output has no line markers");
}

bool source_defines(const struct source *source, const char *macro)
{
    return map_has(&source->macro_names, macro);
}

const char *source_macro_value(const struct source *source, const char *macro)
{
    const char *const *definition = (const char *const *)map_find(&source->macro_names, macro, strlen(macro));
    return definition ? *definition + strspn(*definition, " ") : "";
}

bool source_token_is(const struct source *source, uint32_t index, const char *spelling)
{
    return index < source->tokens.count &&
           token_is(source->text.bytes, &source->tokens.items[index], spelling);
}

bool source_token_is_among(const struct source *source, uint32_t index, const char *const *spellings)
{
    while (*spellings && !source_token_is(source, index, *spellings))
        spellings++;
    return *spellings != NULL;
}

bool source_token_is_typeof(const struct source *source, uint32_t index)
{
    return SOURCE_TOKEN_IS_ONE_OF(source, index, "typeof", "__typeof", "__typeof__", "typeof_unqual",
                                  "__typeof_unqual", "__typeof_unqual__");
}

uint32_t source_closing(const struct source *source, uint32_t opening)
{
    int depth = 0;
    for (uint32_t at = opening; at < source->tokens.count; at++) {
        char first = source->text.bytes[source->tokens.items[at].offset];
        depth +=
            (first == '(' || first == '[' || first == '{') - (first == ')' || first == ']' || first == '}');
        if (depth <= 0)
            return at;
    }
    return (uint32_t)source->tokens.count - 1;
}

uint32_t source_token_at(const struct source *source, size_t offset)
{
    size_t low = 0, high = source->tokens.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (source->tokens.items[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

bool source_is_pragma(const struct source *source, uint32_t index, const char *words)
{
    if (index >= source->tokens.count || source->tokens.items[index].kind != TOKEN_DIRECTIVE)
        return false;
    struct lexer lexer = directive_lexer(source->text.bytes, &source->tokens.items[index]);
    return take_words(&lexer, "pragma") && take_words(&lexer, words);
}

bool source_add_span(const struct source *source, struct span span, size_t most_bytes, struct text *text)
{
    size_t start = text->length;
    for (uint32_t i = span.first; i < span.end; i++) {
        const struct token *token = &source->tokens.items[i];
        if (token->kind == TOKEN_DIRECTIVE)
            continue;
        if (text->length - start + token->length > most_bytes)
            return false;
        if (i > span.first && token[-1].offset + token[-1].length < token->offset)
            text_add_char(text, ' ');
        text_add_bytes(text, source->text.bytes + token->offset, token->length);
    }
    return true;
}

void source_add_marker(const struct source *source, const struct token *token, struct text *text)
{
    const struct source_file *file = &source->files.items[token->file];
    text_add_format(text, "%s# %u %s%s\n", is_at_line_start(text) ? "" : "\n", token->line, file->quoted,
                    file->is_system ? " 3" : "");
}
