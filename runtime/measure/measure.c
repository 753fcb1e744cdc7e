/* What measure mode puts at the top of each C file, after the file for the architecture. It is added after
 * preprocessing, so it has no includes, and it has to be valid in every C standard, and in C++. It calls the
 * kernel directly: a program may define its own open or syscall, and errno must not change. The rewriter
 * defines the constants, for which constants.h has examples.
 *
 * With FINECOV_RECORD set to a folder, the counts live in a shared mapping of a file there, and so survive a
 * crash. Without it, they go to a static record that nobody reads. */

struct __finecov_record {
    unsigned long long runs[__finecov_sites];
    unsigned char hits[__finecov_bytes]; /* flags of labels and blocks, and what a search build adds */
};

static volatile struct __finecov_record __finecov_early;
static volatile struct __finecov_record *__finecov_map = &__finecov_early;

extern char **__finecov_environ __asm__("__environ") __attribute__((weak));

/* `prefix` is the name and the equals sign. An empty variable counts as none. */
static char *__finecov_variable(const char *prefix)
{
    char **variable;
    for (variable = &__finecov_environ ? __finecov_environ : 0; variable && *variable; variable++) {
        const char *name = prefix;
        char *at = *variable;
        while (*name && *name == *at) {
            name++;
            at++;
        }
        if (!*name && *at)
            return at;
    }
    return 0;
}

static long __finecov_open(const char *folder)
{
    /* AT_FDCWD, and O_RDWR | O_CREAT | O_CLOEXEC. */
    const long here = -100, flags = 02000102;
    char path[4096];
    const char *name = __finecov_name;
    unsigned length = 0;
    while (*folder && length < sizeof path - sizeof __finecov_name)
        path[length++] = *folder++;
    while (*name)
        path[length++] = *name++;
    path[length] = 0;
    return *folder ? -1 : __finecov_call(__finecov_openat, here, (long)path, flags, 0666, 0);
}

/* The description follows the counts. Processes that race to write it write the same bytes. */
static int __finecov_describe(long file)
{
    const long start = 8L * __finecov_sites + __finecov_bytes, size = __finecov_description_size;
    long written = 0, count = 1;
    if (__finecov_call(__finecov_lseek, file, 0, 2, 0, 0) == start + size)
        return 1;
    if (__finecov_call(__finecov_lseek, file, start, 0, 0, 0) != start)
        return 0;
    while (written < size && count > 0) {
        count = __finecov_call(__finecov_write, file, (long)(__finecov_description + written), size - written,
                               0, 0);
        written += count;
    }
    return count > 0;
}

static void __finecov_share(long file)
{
    /* PROT_READ | PROT_WRITE, and MAP_SHARED. */
    long address = __finecov_call(__finecov_mmap, 0, sizeof __finecov_early, 3, 1, file);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel returns every result as a long. */
    volatile struct __finecov_record *shared = (volatile struct __finecov_record *)address;
    int i;
    if (address < 0 && address > -4096)
        return;
    for (i = 0; i < __finecov_sites; i++)
        if (__finecov_early.runs[i])
            shared->runs[i] += __finecov_early.runs[i];
    for (i = 0; i < __finecov_flags; i++)
        if (__finecov_early.hits[i] & 1)
            shared->hits[i] = 1;
    __finecov_map = shared;
}

/* Before the program's own constructors, whose priorities start at 101. */
__attribute__((constructor(90))) static void __finecov_attach(void)
{
    const char *folder = __finecov_variable("FINECOV_RECORD=");
    long file = folder ? __finecov_open(folder) : -1;
    if (file >= 0) {
        if (__finecov_describe(file))
            __finecov_share(file);
        __finecov_call(__finecov_close, file, 0, 0, 0, 0);
    }
}
