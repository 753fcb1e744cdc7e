#include "base/markup.h"

#include "base/encoding.h"

#include <string.h>

void text_add_html(struct text *text, const char *bytes, size_t length)
{
    enum { CONTROL_PICTURES = 0x2400 };
    for (size_t i = 0, valid_end = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte > '~' && i >= valid_end)
            valid_end = i + encoding_utf8_length(bytes + i, length - i);
        if (byte < ' ' && byte != '\t')
            text_add_format(text, "&#%d;", CONTROL_PICTURES + byte);
        else if (strchr("&<>\"'\x7f", byte) || (byte > '~' && i >= valid_end))
            text_add_format(text, "&#%d;", byte);
        else
            text_add_char(text, bytes[i]);
    }
}
