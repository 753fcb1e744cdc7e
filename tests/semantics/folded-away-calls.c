/* A call that the compiler removes because of a const variable or a type needs no definition. */
/* flags: -w */
#include <stdio.h>

void never_defined(void);
static const int enabled = 0;

int main(int argc, char **argv)
{
#ifdef __clang__
    if (enabled)
        never_defined();
    if ((enabled) && argc > 0)
        never_defined();
#else
    unsigned char byte = argc;
    unsigned count = argc;
    if (byte > 255 || count < 0)
        never_defined();
#endif
    printf("%d\n", argc + enabled);
    return 0;
}
