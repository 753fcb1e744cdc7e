/* Prints how many records a file has. */
#include "records.h"

#include <stdio.h>

int main(int count, char **values)
{
    static unsigned char data[4096];
    FILE *file = count == 2 ? fopen(values[1], "rb") : NULL;
    if (!file)
        return 2;
    size_t size = fread(data, 1, sizeof data, file);
    fclose(file);
    printf("%d\n", records_count(data, size));
    return 0;
}
