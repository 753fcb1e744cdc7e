#include "coverage/advice/source_lines.h"

#include "base/text.h"

#include <string.h>

/* As compilers count them, a line ends with CR, LF or both. */
string_list source_lines_of(struct source_lines *sources, const char *file)
{
    string_list *lines = map_slot(&sources->files, file, strlen(file), sizeof *lines);
    const struct source_row *source = lines->count == 0 ? coverage_source(sources->coverage, file) : NULL;
    const char *text = source ? source->text : NULL;
    if (!text)
        return *lines;
    text += string_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    while (*text) {
        size_t length = strcspn(text, "\r\n");
        strings_add(sources->files.arena, lines, arena_copy(sources->files.arena, text, length));
        text += length;
        text += string_starts_with(text, "\r\n") ? 2 : *text != '\0';
    }
    return *lines;
}

const char *source_lines_quote(struct source_lines *sources, struct graph_line place)
{
    enum { LONGEST = 160 };
    struct arena *arena = sources->files.arena;
    string_list lines = source_lines_of(sources, place.file);
    const char *line = (uint64_t)place.line - 1 < lines.count ? lines.items[place.line - 1] : "";
    line = string_trim(arena, line, strlen(line));
    int length = LONGEST;
    if (strlen(line) <= LONGEST)
        return line;
    while (length > 0 && (line[length] & 0xc0) == 0x80)
        length--;
    return string_format(arena, "%.*s ...", length, line);
}
