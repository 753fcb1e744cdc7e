/* A raw string may hold what looks like a directive, and a label may stand before a declaration or a brace. */
/* only: gcc */
#include <stdio.h>

int main(int argc, char **argv)
{
    const char *text = R"end(one "
#define TWO 2
# 7 "three.c"
)end";
    printf("%s %d\n", text + argc - 1, __builtin_LINE() + argc);
    switch (argc + 1) {
    case 2:
        int sum = argc + 2;
        if (sum > 2 && argc)
            goto done;
        printf("%d\n", sum);
    default:
    }
done:
}
