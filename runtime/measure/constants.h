/* Stands in for what the rewriter writes before measure.c, so that the linters can compile that file. */
enum {
    __finecov_sites = 1,
    __finecov_labels = 1,
    __finecov_flags = 2,
    __finecov_closest_at = 8,
    __finecov_bytes = 8,
    __finecov_description_size = 1
};
static const char __finecov_name[] = "/0-1-8-1", __finecov_description[] = "0";
