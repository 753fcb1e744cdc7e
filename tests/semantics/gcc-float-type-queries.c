/* To gcc a _Float32 is no float, and a _Generic on one keeps its choice. */
/* only: gcc */
#include <stdio.h>

static int choose(_Float32 real, int small, long big)
{
    return _Generic(real, float: small, default: big) + 1 > 5;
}

int main(int count, char **words)
{
    printf("%d\n", choose(0, words != 0, (long)count << 40));
    return 0;
}
