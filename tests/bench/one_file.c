/* Makes a harness a program that takes one file. */
#include <stdio.h>

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

int main(int count, char **paths)
{
    static unsigned char data[1 << 20];
    FILE *file = count == 2 ? fopen(paths[1], "rb") : NULL;
    if (!file)
        return 1;
    size_t size = fread(data, 1, sizeof data, file);
    fclose(file);
    return LLVMFuzzerTestOneInput(data, size);
}
