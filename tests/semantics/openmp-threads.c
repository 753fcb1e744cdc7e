/* Threads that run one parallel region do not see each other's operands. */
/* flags: -fopenmp */
/* only: gcc */
#include <stdio.h>

static long cells[4][1];

int main(int argc, char **argv)
{
    long total = 0, count = 0, seeds[2] = { 3, 5 };
#pragma omp parallel for num_threads(4) reduction(+ : total)
    for (int i = 0; i < 400000 * argc; i++)
        total += (seeds[i & 1] * i) % 7 + (seeds[0] < i % 5 || seeds[1] > i % 9);
#pragma omp parallel num_threads(4) reduction(+ : count)
    {
        for (int i = 0; i < 100000; i++)
            count += (seeds[i & 1] + i) % 3 - seeds[1];
#pragma omp barrier
        long once = seeds[0] - 2;
#pragma omp critical
        cells[0][0] += once;
    }
#pragma omp parallel sections default(none) shared(cells, seeds)
    {
#pragma omp section
        cells[1][0] = seeds[0] + 1;
#pragma omp section
        cells[2][0] = seeds[1] + 1;
    }
    printf("%ld %ld %ld %ld %ld\n", total, count, cells[0][0], cells[1][0], cells[2][0]);
    return 0;
}
