/* System calls for measure.c and server.c on x86-64. A sixth argument is always 0. */
enum {
    __finecov_openat = 257,
    __finecov_lseek = 8,
    __finecov_write = 1,
    __finecov_mmap = 9,
    __finecov_close = 3,
    __finecov_read = 0,
    __finecov_wait4 = 61,
    __finecov_setpgid = 109,
    __finecov_getppid = 110,
    __finecov_prctl = 157,
    __finecov_exit_group = 231
};

static long __finecov_call(long number, long a, long b, long c, long d, long e)
{
    register long fourth __asm__("r10") = d, fifth __asm__("r8") = e, sixth __asm__("r9") = 0;
    __asm__ __volatile__("syscall"
                         : "+a"(number)
                         : "D"(a), "S"(b), "d"(c), "r"(fourth), "r"(fifth), "r"(sixth)
                         : "rcx", "r11", "memory");
    return number;
}
