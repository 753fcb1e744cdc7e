/* clang expands macros in these pragmas only when it compiles. */
/* only: clang */
#include <stdio.h>

#define TIMES 8
#undef TIMES
#define TWO 2
#define TIMES (TWO * TWO)
#pragma pack(push, TWO)
struct pair { char kind; long value; };
#pragma pack(pop)

int main(int argc, char **argv)
{
    int sum = 0;
#pragma unroll TIMES
    for (int i = 0; i < argc * 8; i++)
        sum += i;
#pragma clang loop unroll_count(TWO)
    while (sum > argc)
        sum /= 2;
    printf("%d %zu\n", sum, sizeof(struct pair));
    return 0;
}
