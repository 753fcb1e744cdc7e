/* An expression that hands on a bit-field's value is promoted as without labels, however it is written. */
#include <stdio.h>

static struct {
    unsigned bits : 3;
    unsigned long long wide : 40;
} s = {1, 1};
unsigned one = 1;

int main(void)
{
    printf("%d\n", ({ s.bits;; }) - 5 < 0);
    printf("%d\n", ({ goto out; out: s.bits; }) - 5 < 0);
    printf("%d\n", __real__ s.wide - 5 > 1LL << 50);
    printf("%d\n", (1 ? one : s.wide) - 5 > 1LL << 50);
    return 0;
}
