/* An inline function with no external definition is still inlined once labels have made it large. */
/* flags: -w */
#include <stdio.h>

#if !defined __OPTIMIZE__ || defined __SANITIZE_ADDRESS__
static
#endif
inline int is_numeric(int c)
{
    return c >= '0' && c <= '9' || c == '+' || c == '-';
}

int count(const char *text)
{
    return is_numeric(text[0]) + is_numeric(text[1]);
}

int main(int argc, char **argv)
{
    printf("%d\n", count("a+1" + argc));
    return 0;
}
