/* A small format for the manual's examples. A file starts with "REC1", and each record is a kind, a length
 * and that many bytes. The reader has one bug, on purpose. */
#ifndef RECORDS_H
#define RECORDS_H

#include <stddef.h>

/* Returns how many records there are, or -1 if the data is not well formed. */
int records_count(const unsigned char *data, size_t size);

#endif
