/* Users' text in pages. */
#ifndef FINECOV_BASE_MARKUP_H
#define FINECOV_BASE_MARKUP_H

#include "base/text.h"

/* Text for an element or a quoted attribute. Bytes that are not UTF-8 are read as Latin-1. */
void text_add_html(struct text *text, const char *bytes, size_t length);

#endif
