/* The files that a call of the compiler reads, and those that it would read if they existed. */
#ifndef FINECOV_COMPILE_WRAPPER_DEPENDENCIES_H
#define FINECOV_COMPILE_WRAPPER_DEPENDENCIES_H

#include "compile/compiler/call.h"

/* Sources, objects, and files that a flag names, such as a linker script. */
string_list dependencies_named(struct arena *arena, const struct call *call);

/* Adds the variables that make clang and gcc list the headers that they read, in this folder. */
void dependencies_ask(struct arena *arena, const char *folder, string_list *environment);

/* After that call, adds its headers and libraries. False if the compiler has not listed its headers. */
bool dependencies_found(struct arena *arena, const struct call *call, const char *folder, string_list *paths);

/* The file that -MD or -MMD writes, or NULL. */
const char *dependencies_rule_file(struct arena *arena, const struct call *call);

#endif
