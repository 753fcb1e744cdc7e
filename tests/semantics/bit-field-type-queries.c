/* gcc and clang answer differently when asked for the type of a bit-field's value, and each keeps its own way. */
#include <stdio.h>

static struct {
    unsigned bits : 3;
    unsigned long long wide : 40;
} s;

static int value(int small, long big)
{
    return _Generic(s.bits, unsigned: small, default: big) + 1 > 5;
}

static int element(const int *small, const long *big)
{
    return _Generic((0, s.bits), unsigned: small, default: big)[0] > 5;
}

static int by_size(unsigned char small, long big)
{
    static const int table[400] = {[300] = 1};
    return table[__builtin_choose_expr(sizeof((0, s.bits)) == 4, small, big)];
}

static int by_type(int small, long big)
{
    return __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(s.bits++), unsigned), small, big) + 1 > 5;
}

static int inferred(void)
{
    __auto_type old = s.bits++;
    return old - 5 < 0;
}

static int cast(int small)
{
    return (__typeof__(s.wide + 0))small - 5 > 1LL << 50;
}

static int atomic(void)
{
    _Atomic(__typeof__(s.wide + 0)) one = 1;
    return one - 5 > 1LL << 50;
}

typedef __typeof__(_Generic(s.bits, unsigned: 0, default: 0L)) number;
static struct {
    number member;
} outside;

static int through_declarations(long big)
{
    outside.member = big;
    return outside.member + 1 > 5;
}

/* main calls those functions, and keeps its labels. */
int main(int count, char **words)
{
    long big = (long)count << 40;
    s.bits = words != 0;
    printf("%d %d %d %d\n", value(count, big), element(&count, &big), by_size(2, 300), by_type(count, big));
    printf("%d %d %d %d\n", inferred(), cast(count), atomic(), through_declarations(big));
    return 0;
}
