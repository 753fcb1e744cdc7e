/* The main of a search build of a harness. Run by hand, it runs each file that it is given, and each in a
 * folder. */
#include "run_harness.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#pragma GCC visibility push(default)

harness_function LLVMFuzzerTestOneInput;
int LLVMFuzzerInitialize(int *count, char ***values) __attribute__((weak));
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room) __attribute__((weak));

const char __finecov_has_harness = 1;

/* Set by the labelled files. Under `finecov cover` it returns in a new process for each input. */
void (*__finecov_late_server)(void);

/* A harness with a mutator of its own refers to this, and the search never calls that mutator. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room)
{
    (void)data, (void)room;
    return size;
}

/* Code that another compiler has built with -fsanitize=fuzzer-no-link, such as a C++ harness, calls these. */
static void ignore(void)
{
}

#define IGNORED(name) void __sanitizer_cov_##name(void) __attribute__((weak, alias("ignore")));
#define IGNORED_SIZES(name) IGNORED(name##1) IGNORED(name##2) IGNORED(name##4) IGNORED(name##8)
IGNORED_SIZES(trace_cmp)
IGNORED_SIZES(trace_const_cmp)
IGNORED(trace_switch)
IGNORED(trace_pc_indir)
IGNORED(8bit_counters_init)
IGNORED(pcs_init)
_Thread_local uintptr_t __sancov_lowest_stack __attribute__((weak));

/* The block has exactly the input's size. */
static bool run_file(int descriptor, size_t size)
{
    uint8_t *data = malloc(size);
    size_t done = 0;
    for (ssize_t got = data != NULL; done < size && got > 0; done += got > 0 ? (size_t)got : 0)
        got = read(descriptor, data + done, size - done);
    close(descriptor);
    if (done == size)
        LLVMFuzzerTestOneInput(data, size);
    free(data);
    __finecov_end_run();
    return done == size;
}

static bool run_path(int folder, const char *path, bool names_inputs)
{
    struct stat status;
    int descriptor = openat(folder, path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        perror(path);
        return false;
    }
    DIR *listing = S_ISDIR(status.st_mode) ? fdopendir(descriptor) : NULL;
    if (!listing && names_inputs)
        fprintf(stderr, "running %s\n", path);
    if (!listing)
        return run_file(descriptor, (size_t)status.st_size) || (perror(path), false);
    bool has_run = true;
    for (const struct dirent *entry = readdir(listing); entry && has_run; entry = readdir(listing))
        has_run = entry->d_name[0] == '.' || run_path(descriptor, entry->d_name, true);
    closedir(listing);
    return has_run;
}

static int count;
static char **values;

static void initialise(void)
{
    if (LLVMFuzzerInitialize)
        LLVMFuzzerInitialize(&count, &values);
}

int main(int given_count, char **given_values)
{
    count = given_count;
    values = given_values;
    __finecov_search(initialise, LLVMFuzzerTestOneInput);
    if (__finecov_late_server)
        __finecov_late_server();
    int path_count = 0;
    for (int i = 1; i < count; i++)
        path_count += values[i][0] != '-';
    /* coverage/replay/program.c knows a harness by these words. */
    if (path_count == 0)
        fprintf(stderr,
                "finecov's driver runs the harness on each file that it is given\n"
                "to search: finecov search -i SEEDS -o OUT -- %s\n",
                values[0]);
    for (int i = 1; i < count; i++)
        if (values[i][0] != '-' && !run_path(AT_FDCWD, values[i], path_count > 1))
            return 1;
    return path_count == 0;
}

#pragma GCC visibility pop
