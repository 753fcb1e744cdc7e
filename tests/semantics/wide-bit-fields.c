/* Bit-fields of long types compute in whatever type the compiler gives them. */
#include <stdio.h>

struct wide { unsigned long long forty : 40; long long low : 5; long long full : 32; unsigned long long three : 3; };

int main(int argc, char **argv)
{
    struct wide w = { 0xffffffffffu, -argc, -argc, argc };
    printf("%llx\n", (unsigned long long)(w.forty + w.forty));
    printf("%llx\n", (unsigned long long)((w.forty << argc) * w.forty));
    printf("%d %d %d\n", w.low + 1u > 5, w.full * 2u > 5, w.three - 2 < 0);
    printf("%d %d\n", w.low, w.forty - argc < w.forty);
    w.low *= 20;
    w.three -= 2;
    printf("%d %d\n", (int)w.low, (int)w.three);
    return 0;
}
