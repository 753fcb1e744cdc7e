/* Stands in for what the rewriter writes before prelude.c, so that the linters can compile that file. */
enum { __finecov_gates = 1, __finecov_has_x87 = 1 };
static const char __finecov_label_table[] = "\0\1\0\100eight id", __finecov_gate_counts[] = "\1";
