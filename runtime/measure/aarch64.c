/* System calls for measure.c and server.c on AArch64. A sixth argument is always 0. */
enum {
    __finecov_openat = 56,
    __finecov_lseek = 62,
    __finecov_write = 64,
    __finecov_mmap = 222,
    __finecov_close = 57,
    __finecov_read = 63,
    __finecov_wait4 = 260,
    __finecov_setpgid = 154,
    __finecov_getppid = 173,
    __finecov_prctl = 167,
    __finecov_exit_group = 94
};

static long __finecov_call(long number, long a, long b, long c, long d, long e)
{
    register long call __asm__("x8") = number, first __asm__("x0") = a, second __asm__("x1") = b,
                       third __asm__("x2") = c;
    register long fourth __asm__("x3") = d, fifth __asm__("x4") = e, sixth __asm__("x5") = 0;
    __asm__ __volatile__("svc 0"
                         : "+r"(first)
                         : "r"(call), "r"(second), "r"(third), "r"(fourth), "r"(fifth), "r"(sixth)
                         : "memory");
    return first;
}
