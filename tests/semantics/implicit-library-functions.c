/* An undeclared library function has the type that the compiler knows for it. */
/* flags: -w -lm */
/* only: gcc */
int printf(const char *, ...);

int main(int argc, char **argv)
{
    printf("%g %d\n", exp10(argc * 0.5) + 1, j0(argc * 1.0) > 0);
    return 0;
}
