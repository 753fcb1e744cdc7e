/* File names. Results live in the arena or point into the argument. */
#ifndef FINECOV_BASE_PATH_H
#define FINECOV_BASE_PATH_H

#include "base/arena.h"

const char *path_join(struct arena *arena, const char *folder, const char *name);
const char *path_name(const char *path);
const char *path_folder(struct arena *arena, const char *path);

/* Without the slash that completion leaves, a folder's parent is the folder above it. */
const char *path_without_last_slashes(struct arena *arena, const char *path);

/* The last dot of the name and what follows it, or "". */
const char *path_extension(const char *path);
const char *path_with_extension(struct arena *arena, const char *path, const char *extension);

/* Absolute, and with links resolved if the file exists. */
const char *path_absolute(struct arena *arena, const char *path);

/* What follows `folder/` in the path, or NULL if the path is not below it. Both must be absolute. */
const char *path_below(const char *folder, const char *path);

/* A relative reference, or else a file: URI. */
const char *path_as_uri(struct arena *arena, const char *path);

/* A program that is installed in the same folder as the running one. */
const char *path_of_sibling(struct arena *arena, const char *name);

#endif
