/* System calls for measure.c and server.c on i386. A sixth argument is always 0. */
enum {
    __finecov_openat = 295,
    __finecov_lseek = 19,
    __finecov_write = 4,
    __finecov_mmap = 192,
    __finecov_close = 6,
    __finecov_read = 3,
    __finecov_wait4 = 114,
    __finecov_setpgid = 57,
    __finecov_getppid = 64,
    __finecov_prctl = 172,
    __finecov_exit_group = 252
};

static long __finecov_call(long number, long a, long b, long c, long d, long e)
{
    __asm__ __volatile__(
        "{push %%ebp; xor %%ebp, %%ebp; int $0x80; pop %%ebp|push ebp; xor ebp, ebp; int 0x80; pop ebp}"
        : "+a"(number)
        : "b"(a), "c"(b), "d"(c), "S"(d), "D"(e)
        : "cc", "memory");
    return number;
}
