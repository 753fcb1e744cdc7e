/* Measures and draws a few letters with stb_truetype, which is not told the size of a font and trusts its
 * offsets. Functions in system headers get labels only when FINECOV_ALLOW names the header, as allow.txt
 * does. */
#include <stddef.h>

#ifndef __clang_analyzer__
#define STB_TRUETYPE_IMPLEMENTATION
#endif
#include <stb/stb_truetype.h>

enum { HEADER_BYTES = 12, SIDE_PIXELS = 32, HEIGHT_PIXELS = 20 };

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    stbtt_fontinfo font;
    int offset = size < HEADER_BYTES ? -1 : stbtt_GetFontOffsetForIndex(data, 0);
    if (offset < 0 || !stbtt_InitFont(&font, data, offset))
        return 0;
    float scale = stbtt_ScaleForPixelHeight(&font, HEIGHT_PIXELS);
    for (int letter = 'A'; letter <= 'C'; letter++) {
        unsigned char bitmap[SIDE_PIXELS * SIDE_PIXELS];
        int advance = 0, bearing = 0;
        stbtt_GetCodepointHMetrics(&font, letter, &advance, &bearing);
        stbtt_GetCodepointKernAdvance(&font, 'A', letter);
        stbtt_MakeCodepointBitmap(&font, bitmap, SIDE_PIXELS, SIDE_PIXELS, SIDE_PIXELS, scale, scale, letter);
    }
    return 0;
}
