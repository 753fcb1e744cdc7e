/* gcc and clang select different associations for a bit-field, and each keeps its own way. */
#include <stdio.h>

static struct {
    unsigned bits : 3;
} s;

static int value(int small, long big)
{
    return _Generic(s.bits, unsigned: small, default: big) + 1 > 5;
}

static int element(const int *small, const long *big)
{
    return _Generic((0, s.bits), unsigned: small, default: big)[0] > 5;
}

int main(int count, char **words)
{
    long big = (long)count << 40;
    s.bits = words != 0;
    printf("%d %d\n", value(count, big), element(&count, &big));
    return 0;
}
