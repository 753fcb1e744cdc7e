/* Reads a compile_commands.json. */
#ifndef FINECOV_CLI_COMPILE_COMMANDS_H
#define FINECOV_CLI_COMPILE_COMMANDS_H

#include "base/error.h"
#include "base/list.h"

struct compile_command {
    const char *folder, *file;
    string_list words; /* the compiler first */
};

typedef LIST(struct compile_command) compile_command_list;

/* Whether the file starts like a JSON array, which a log never does. */
bool compile_commands_recognise(struct arena *arena, const char *path);

bool compile_commands_read(struct arena *arena, const char *path, compile_command_list *entries,
                           struct error *error);

#endif
