/* Indexes, lengths and narrowed values that are statement expressions or chosen at compile time. */
#include <stdio.h>
#include <string.h>

#define min(a, b) ({ __typeof__(a) x = (a), y = (b); x < y ? x : y; })

int main(int count, char **words)
{
    struct {
        unsigned bits : 3;
    } s = {words != 0};
    int table[8] = {1, 2, 3, 4, 5, 6, 7, 8}, calls = 0;
    char text[8] = "abcdefg";
    memset(text, '-', min(count + ++calls, 5));
    signed char narrowed = min(count * 300, 1000 + ++calls);
    for (int i = 0; i < 4; i++)
        calls += table[({ if (i == 1) continue; if (i == 3) break; i; })];
    calls += table[({ s.bits; })] + table[({ s.bits++; })] + table[1 ? s.bits : 0];
    calls += table[__builtin_choose_expr(1, count, 0.5)] + table[_Generic(count, int: count, default: 0)];
    printf("%s %d %d %d\n", text, narrowed, calls, s.bits);
    return 0;
}
