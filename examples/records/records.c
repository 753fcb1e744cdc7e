#include "records.h"

#include <stdlib.h>
#include <string.h>

enum { MAGIC_BYTES = 4, HEAD_BYTES = 2, NAME_BYTES = 48 };

static int is_good_name(const unsigned char *bytes, size_t length)
{
    /* The bug: a name of exactly NAME_BYTES leaves no room for its terminator. */
    if (length > NAME_BYTES)
        return 0;
    char *name = malloc(NAME_BYTES);
    if (!name)
        return 0;
    memcpy(name, bytes, length);
    name[length] = '\0';
    int is_good = strchr(name, '/') == NULL;
    free(name);
    return is_good;
}

int records_count(const unsigned char *data, size_t size)
{
    if (size < MAGIC_BYTES || memcmp(data, "REC1", MAGIC_BYTES) != 0)
        return -1;
    int count = 0;
    for (size_t at = MAGIC_BYTES; size - at >= HEAD_BYTES; count++) {
        unsigned char kind = data[at];
        size_t length = data[at + 1];
        at += HEAD_BYTES;
        if (length > size - at || (kind == 'N' && !is_good_name(data + at, length)))
            return -1;
        at += length;
    }
    return count;
}
