#include "base/encoding.h"

#include "base/file.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>

static const char *from_utf16(struct arena *arena, const char *bytes, size_t length)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return NULL;
    size_t room = length * 2;
    char *input = arena_copy(arena, bytes, length), *string = ARENA_ARRAY(arena, char, room + 1),
         *end = string;
    bool is_converted = iconv(converter, &input, &length, &end, &room) != (size_t)-1;
    iconv_close(converter);
    return is_converted && strlen(string) == (size_t)(end - string) ? string : NULL;
}

const char *encoding_decode(struct arena *arena, const char *bytes, size_t length)
{
    if (length >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0))
        return from_utf16(arena, bytes, length);
    size_t mark = length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return length > 0 && memchr(bytes, '\0', length) ? NULL : arena_copy(arena, bytes + mark, length - mark);
}

bool encoding_read_file(struct arena *arena, const char *path, const char **text, struct error *error)
{
    struct text contents = {.arena = arena};
    bool is_read = file_read(path, &contents, error);
    *text = is_read ? encoding_decode(arena, text_string(&contents), contents.length) : NULL;
    return is_read;
}

/* UTF-16 has no room for what RFC 3629 forbids. */
size_t encoding_utf8_length(const char *bytes, size_t length)
{
    static iconv_t converter;
    converter = converter ? converter : iconv_open("UTF-16LE", "UTF-8");
    char *input = (char *)bytes, unused[1024];
    for (bool has_more = (intptr_t)converter != -1; has_more;)
        has_more =
            iconv(converter, &input, &length, &(char *){unused}, &(size_t){sizeof unused}) == (size_t)-1 &&
            errno == E2BIG;
    return (size_t)(input - bytes);
}

const char *encoding_take_line(struct arena *arena, const char **at)
{
    struct text line = {.arena = arena};
    for (; **at && !strchr("\r\n", **at); ++*at) {
        bool is_no_break = string_starts_with(*at, "\xc2\xa0");
        text_add_bytes(&line, is_no_break ? " " : *at, 1);
        *at += is_no_break;
    }
    *at += string_starts_with(*at, "\r\n") ? 2 : **at != '\0';
    return string_trim(arena, text_string(&line), line.length);
}
