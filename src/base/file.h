/* Whole files and folders. */
#ifndef FINECOV_BASE_FILE_H
#define FINECOV_BASE_FILE_H

#include "base/error.h"
#include "base/list.h"

#include <stdint.h>

bool file_exists(const char *path);
bool file_is_folder(const char *path);
bool file_is_regular(const char *path);
bool file_is_same(const char *path, const char *other);

/* Whether it begins as an ELF file does. */
bool file_is_executable_binary(const char *path);

/* Such a file that can be run, and is no object or library. */
bool file_is_program(const char *path);

/* Whether it was written to within this time. */
bool file_is_newer(const char *path, int64_t age_ms);

/* Whether the file holds these bytes. */
bool file_has(const char *path, const char *string);

/* 0 if there is no such file. */
size_t file_size(const char *path);

/* Adds the file's bytes to `contents`. */
bool file_read(const char *path, struct text *contents, struct error *error);

/* The file as a string, or "" if it cannot be read. For logs. */
const char *file_read_or_empty(struct arena *arena, const char *path);

/* Replaces the file whole or not at all. A device or a pipe is written to directly. */
bool file_write(const char *path, const char *bytes, size_t length, struct error *error);

/* The same, even if the machine loses power. */
bool file_write_durably(const char *path, const char *bytes, size_t length, struct error *error);

/* Appends with a single write, so that parallel writers do not mix their lines. */
bool file_append(const char *path, const char *string, struct error *error);

bool file_copy(const char *from, const char *to, struct error *error);

/* Saves what is left of standard input. */
bool file_save_input(const char *path, struct error *error);

/* Creates the file if need be, and takes a lock that lasts until the descriptor and its copies in forks are
 * closed. -1 if another has it and `waits` is false, on an interrupt, or if the file cannot be made. */
int file_lock(const char *path, bool waits);
bool file_is_locked(const char *path);

/* Creates the folder and its missing parents. */
bool folder_create(const char *path, struct error *error);

/* Adds the paths of the folder's entries in sorted order, leaving out names that start with a dot. */
bool folder_list(struct arena *arena, const char *path, string_list *paths, struct error *error);

/* The shared libraries in and below the folder, not counting links. */
string_list folder_find_libraries(struct arena *arena, const char *path);

/* A new private folder under TMPDIR, as an absolute path, or NULL. The caller removes it. */
const char *folder_temporary(struct arena *arena, struct error *error);

/* Removes the folder and all in it, without following links. */
void folder_remove(const char *path);

#endif
