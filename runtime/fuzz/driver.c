/* A main for LLVMFuzzerTestOneInput, in the builds of a campaign that only replay inputs. Each input gets a
 * block of exactly its size, so that a sanitizer sees a read past its end. */
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);
int LLVMFuzzerInitialize(int *count, char ***values) __attribute__((weak));
size_t LLVMFuzzerMutate(unsigned char *data, size_t size, size_t room) __attribute__((weak));

/* A harness with a mutator of its own refers to this, and a replay never calls it. */
size_t LLVMFuzzerMutate(unsigned char *data, size_t size, size_t room)
{
    (void)data, (void)room;
    return size;
}

/* Set by a measuring build, which is then forked for each input. */
void (*__finecov_late_server)(void);

static int run_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    unsigned char *data = size >= 0 ? (unsigned char *)malloc((size_t)size) : NULL;
    int is_read = data && fseek(file, 0, SEEK_SET) == 0 && fread(data, 1, (size_t)size, file) == (size_t)size;
    if (!is_read)
        perror(path);
    if (file)
        fclose(file);
    if (is_read)
        LLVMFuzzerTestOneInput(data, (size_t)size);
    free(data);
    return is_read;
}

int main(int count, char **values)
{
    int i;
    if (LLVMFuzzerInitialize)
        LLVMFuzzerInitialize(&count, &values);
    if (__finecov_late_server)
        __finecov_late_server();
    /* coverage/replay/program.c knows a harness by these words. */
    if (count < 2)
        fputs("finecov's driver runs the harness on each file that it is given\n", stderr);
    for (i = 1; i < count; i++)
        if (!run_file(values[i]))
            return 1;
    if (count > 2)
        fputs("finecov's driver has run each file\n", stderr);
    return count < 2;
}
