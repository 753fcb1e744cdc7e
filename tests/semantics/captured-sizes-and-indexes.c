/* Capturing an index, a length, a narrowed value or the target of ++ keeps its type, its order and its count.
 */
#include <stdio.h>
#include <string.h>

static int cells[8], *cursor = cells, calls;
static volatile int port;

static int move(void)
{
    cursor++;
    return ++calls;
}

int main(int count, char **words)
{
    struct {
        unsigned bits : 3;
        unsigned long wide : 40;
    } s = {0, 0};
    char text[8] = "abcdefg", *middle = text + 6;
    printf("%c ", middle[(s.bits = 1) - 3]);
    printf("%c ", middle[++s.bits - 4]);
    printf("%c ", middle[(calls++, s.bits) - 5]);
    printf("%c %c ", text[calls++, count], (count + 1)[text]);
    printf("%c ", middle[_Generic(count, int: s.bits) - 3]);
    *cursor = (int)(long)move();
    *cursor = (char)move();
    cells[move()]++;
    cells[count]--;
    port++;
    s.wide--;
    char truth = count && words, sizes[count + 1][count ? count : 2];
    memset(sizes, truth, (size_t)(calls++, count));
    for (int i = 0; i < 8; i++)
        printf("%d ", cells[i]);
    printf("%d %d %d %d\n", calls, port, (unsigned char)s.wide, sizes[0][0]);
    return 0;
}
