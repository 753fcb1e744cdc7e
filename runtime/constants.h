/* Stands in for what the rewriter writes before measure.c, so that the linters can compile that file. */
enum { __finecov_sites = 1, __finecov_labels = 1, __finecov_description_size = 1 };
enum {
    __finecov_openat = 257,
    __finecov_lseek = 8,
    __finecov_write = 1,
    __finecov_mmap = 9,
    __finecov_close = 3
};
static const char __finecov_name[] = "/0-1-1-1";
