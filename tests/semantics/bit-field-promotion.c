/* gcc and clang promote these values of a bit-field differently, and each keeps its own way. */
#include <stdio.h>

int main(int count, char **words)
{
    struct {
        unsigned bits : 3;
    } s = {words != 0};
    printf("%d ", s.bits++ - 9 < count);
    printf("%d ", (count++, s.bits--) - 9 < count);
    printf("%d ", ({ s.bits; }) - 9 < count);
    printf("%d\n", ({ s.bits = 2; }) - 9 < count);
    return 0;
}
