/* The probes of search mode. Each is a gate, and behind it a call of a function that computes distances:
 *
 *     a < b    (c = (t = a) < (u = b), (gates[7] >> c & 1 ? __finecov_3(site, label, c, t, u) : 1), c)
 *
 * The function of a condition returns its gap: how far it is from the opposite outcome. probe.c calls these.
 */
#ifndef FINECOV_COMPILE_REWRITE_SEARCH_PROBE_H
#define FINECOV_COMPILE_REWRITE_SEARCH_PROBE_H

#include "compile/rewrite/writer.h"

struct search_probe *search_probe_new(struct writer *writer, const struct site *site);

/* For all the site's labels, followed by the separator. */
void search_probe_write(struct writer *writer, const struct probe *probe, const char *separator);

/* For a decision. Each writes an operand of the comma operator, followed by ", ", or else nothing. */
void search_probe_write_start(struct writer *writer, const struct probe *probe);
void search_probe_write_condition(struct writer *writer, const struct probe *probe, size_t index,
                                  bool is_known);
void search_probe_write_rest(struct writer *writer, const struct probe *probe, const char *result);

/* One of these comes before search_probe_write_condition: the first before the condition's node is written,
 * and the second for a copy of its text. */
void search_probe_capture_operands(struct writer *writer, const struct probe *probe,
                                   const struct node *condition);
void search_probe_repeat_operands(struct writer *writer, const struct probe *probe,
                                  const struct node *condition);

#endif
