/* Decodes a PNG image to 8-bit RGB. Wrong checksums are let through, since a fuzzer cannot mend them. */
#include <png.h>
#include <string.h>

enum { MOST_PIXELS_ACROSS = 256, MOST_CHUNK_BYTES = 1 << 16 };

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

struct input {
    const unsigned char *data;
    size_t size;
};

static void read_bytes(png_structp png, png_bytep bytes, size_t count)
{
    struct input *input = png_get_io_ptr(png);
    if (count > input->size)
        png_error(png, "the input ends");
    memcpy(bytes, input->data, count);
    input->data += count;
    input->size -= count;
}

static void give_up(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void ignore(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    struct input input = {data, size};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, ignore);
    png_infop info = png_create_info_struct(png);
    if (!info)
        return 0;
    /* NOLINTNEXTLINE(cert-err52-cpp): libpng reports errors in no other way. */
    if (setjmp(png_jmpbuf(png)) == 0) {
        png_set_read_fn(png, &input, read_bytes);
        png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
        png_set_user_limits(png, MOST_PIXELS_ACROSS, MOST_PIXELS_ACROSS);
        png_set_chunk_malloc_max(png, MOST_CHUNK_BYTES);
        png_read_png(png, info, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_SCALE_16 | PNG_TRANSFORM_GRAY_TO_RGB,
                     NULL);
    }
    png_destroy_read_struct(&png, &info, NULL);
    return 0;
}
