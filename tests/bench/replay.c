/* Runs a harness on each file in one process, as a persistent fuzzer does, and prints "NANOSECONDS FILE" for
 * the quickest of a few runs. A file that crashes is left out. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { RUNS = 3, MOST_BYTES = 1 << 20, MOST_SECONDS = 5 };

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

static int64_t clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void time_file(const char *path)
{
    static unsigned char data[MOST_BYTES];
    FILE *file = fopen(path, "rb");
    if (!file)
        return;
    size_t size = fread(data, 1, sizeof data, file);
    fclose(file);
    alarm(MOST_SECONDS);
    int64_t least_ns = INT64_MAX;
    for (int run = 0; run < RUNS; run++) {
        int64_t start_ns = clock_ns();
        LLVMFuzzerTestOneInput(data, size);
        int64_t taken_ns = clock_ns() - start_ns;
        least_ns = taken_ns < least_ns ? taken_ns : least_ns;
    }
    printf("%lld %s\n", (long long)least_ns, path);
    fflush(stdout);
}

int main(int count, char **paths)
{
    int *done = mmap(NULL, sizeof *done, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (done == MAP_FAILED)
        return 1;
    while (*done + 1 < count) {
        pid_t child = fork();
        if (child == 0) {
            while (*done + 1 < count)
                time_file(paths[++*done]);
            _exit(0);
        }
        if (child < 0 || waitpid(child, NULL, 0) != child)
            return 1;
    }
    return 0;
}
