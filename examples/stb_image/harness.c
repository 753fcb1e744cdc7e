/* Decodes an image with stb_image. Functions in system headers get labels only when FINECOV_ALLOW names the
 * header, as allow.txt does. */
#include <stddef.h>

/* Without a limit, most of the time would go into filling huge empty pictures. */
#define STBI_MAX_DIMENSIONS 256
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb/stb_image.h>

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    int width = 0, height = 0, channels = 0;
    stbi_image_free(stbi_load_from_memory(data, (int)size, &width, &height, &channels, 0));
    return 0;
}
