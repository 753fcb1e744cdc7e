/* The code that tests a site's labels. */
#ifndef FINECOV_COMPILE_REWRITE_PROBE_H
#define FINECOV_COMPILE_REWRITE_PROBE_H

#include "compile/rewrite/writer.h"

/* Whether the mode has anything to test at the site. */
bool probe_is_needed(const struct site *site, struct rewrite_options options);

/* Each of these writes an operand of the comma operator, followed by ", ", or else nothing. */

/* Counts the site as reached, and tests all its labels. */
void probe_write(struct writer *writer, const struct probe *probe);

/* For a decision, the same in steps: the count, the labels that need only one condition, and the others. */
void probe_write_count(struct writer *writer, const struct probe *probe);
void probe_write_condition(struct writer *writer, const struct probe *probe,
                           const struct condition *condition, bool is_known);
void probe_write_rest(struct writer *writer, const struct probe *probe, const char *result);

/* A statement that sets the record's flag of a label or a block. */
void probe_write_flag(struct writer *writer, size_t index);

/* Like probe_write, as statements. */
void probe_write_statements(struct writer *writer, const struct probe *probe);

#endif
