/* System calls for measure.c on x86-64. A sixth argument is always 0. */
enum {
    __finecov_openat = 257,
    __finecov_lseek = 8,
    __finecov_write = 1,
    __finecov_mmap = 9,
    __finecov_close = 3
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
