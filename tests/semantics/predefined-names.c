/* A program may take the name of a predefined macro, of a system call, or of one of our temporaries. */
#undef linux
#undef unix
int printf(const char *, ...);

static int linux = 2, unix = 3, __fc_i0 = 4, __fc_c0 = 5;
static int open(int v) { return v + linux; }
static int write(int v) { return v - unix; }
static int mmap, close;
int syscall(int number) { return printf("called with %d\n", number); }

int main(int argc, char **argv)
{
    if (open(argc) > 2 && __fc_c0 > mmap)
        printf("%d\n", write(argc) * __fc_i0 + close);
    return 0;
}
