/* Copying a signalling NaN raises no floating-point exception, whatever its sign. */
/* flags: -frounding-math -ftrapping-math -lm */
#include <fenv.h>
#include <stdio.h>
#include <string.h>

static volatile double wide;
static volatile float narrow;

int main(int argc, char **argv)
{
    unsigned long long wide_bits = 0xfff0000000000000u + (unsigned)argc;
    unsigned narrow_bits = 0xff800000u + (unsigned)argc;
    double d;
    float f;
    memcpy(&d, &wide_bits, sizeof d);
    memcpy(&f, &narrow_bits, sizeof f);
    feclearexcept(FE_ALL_EXCEPT);
    wide = d;
    narrow = f;
    int either = argc > 0 || d == 0 || f;
    printf("%d %d\n", either, fetestexcept(FE_ALL_EXCEPT));
    return 0;
}
