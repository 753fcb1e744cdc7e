/* Help for people, made from the table of commands. */
#ifndef FINECOV_CLI_HELP_H
#define FINECOV_CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

void help_print_overview(FILE *stream);
void help_print_command(const struct command *command);

/* finecov(1) as roff, and the completion script for bash. The build installs both. */
void help_print_manual(void);
void help_print_completion(void);

#endif
