/* The target of a compound assignment is evaluated once, wherever and however it is stored. */
#include <stdio.h>

struct __attribute__((packed)) odd { char pad; int value; unsigned bits : 5; };
typedef int loose __attribute__((aligned(1), may_alias));
enum level { LOW, HIGH = 9 };

static int calls;
static struct odd *next(struct odd *p) { calls++; return p; }

int main(int argc, char **argv)
{
    struct odd records[2] = { { 0, 10, 30 }, { 0, 20, 1 } };
    unsigned char bytes[8] = { 250, 1 }, *p = bytes;
    enum level levels[2] = { LOW, LOW };
    _Bool flags[2] = { 0, 1 };
    long total = 1;
    int i = 0;
    *p++ += 9 + argc;
    *p++ <<= argc;
    records[i++].value *= 3;
    next(records)->bits += 4 + argc;
    next(records + 1)->value -= argc;
    *(loose *)(p++ + 1) += 0x01010101;
    levels[--i] += HIGH;
    flags[i++] -= argc;
    total += bytes[0] += 2;
    printf("%d %d %d %d %td %d\n", bytes[0], bytes[1], bytes[3], calls, p - bytes, i);
    printf("%d %d %d %d %d %ld\n", records[0].value, records[0].bits, records[1].value, levels[0], flags[0], total);
    return 0;
}
