/* One call that compiles C, carried out with labels.
 *
 * The original source decides the exit status, the diagnostics and the dependency files. Under clang, a
 * silent -fsyntax-only stands for it. Under gcc, and whenever there is anything to say, the call is run in
 * full, exactly as it was given, and the labelled code then replaces its output. */
#ifndef FINECOV_COMPILE_WRAPPER_WRAP_H
#define FINECOV_COMPILE_WRAPPER_WRAP_H

#include "compile/unit/settings.h"
#include "compile/wrapper/stages.h"

/* Sets `status` as waitpid would. Fails for our own errors, and then leaves no output. */
bool wrap_call(struct stages *stages, const struct settings *settings, int *status, struct error *error);

#endif
