/* Inflates a zlib, gzip or raw stream, in small pieces so that the decoder has to stop and resume. */
#include <stddef.h>
#include <zlib.h>

enum { PIECE_BYTES = 2048, MOST_PIECES = 32, WINDOW_BITS = 15, ANY_HEADER = 32 };

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

static void inflate_with(int window_bits, const unsigned char *data, size_t size)
{
    z_stream stream = {.next_in = (unsigned char *)data, .avail_in = (unsigned)size};
    if (inflateInit2(&stream, window_bits) != Z_OK)
        return;
    unsigned char piece[PIECE_BYTES];
    for (int count = 0, status = Z_OK; count < MOST_PIECES && status == Z_OK; count++) {
        stream.next_out = piece;
        stream.avail_out = sizeof piece;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    inflate_with(WINDOW_BITS + ANY_HEADER, data, size);
    inflate_with(-WINDOW_BITS, data, size);
    return 0;
}
