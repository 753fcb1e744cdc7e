/* Every rule about where a site would change the program. */
#ifndef FINECOV_COMPILE_CRITERIA_SAFETY_H
#define FINECOV_COMPILE_CRITERIA_SAFETY_H

#include "label/label.h"

/* Why the site's own node cannot be captured, or SKIP_NONE. Reasons further up the tree are not looked at.
 */
enum skip safety_check_site(const struct site *site, const struct source *source,
                            const struct dialect *dialect);

/* Whether the sanitizer in use could report the testing of this predicate. */
bool safety_forbids_label(const struct site *site, const struct predicate *predicate,
                          const struct dialect *dialect);

/* Why a user's predicate or expression cannot be evaluated. */
enum skip safety_check_argument(const struct node *argument, const struct source *source);

#endif
