/* What a call links, however its flags are spelt, and what a campaign changes about that. */
#ifndef FINECOV_COMPILE_WRAPPER_LINK_H
#define FINECOV_COMPILE_WRAPPER_LINK_H

#include "compile/compiler/call.h"
#include "compile/compiler/compiler.h"

/* A campaign sets these: what -lFuzzingEngine stands for, and an object for each program, if any. */
#define LINK_ENGINE_VARIABLE "__FINECOV_ENGINE"
#define LINK_OBJECT_VARIABLE "__FINECOV_OBJECT"

enum link_product {
    LINK_PROGRAM, /* with the C library */
    LINK_SHARED_LIBRARY,
    LINK_OTHER /* also if the call does not link */
};

enum link_product link_product(struct arena *arena, const struct call *call);
bool link_is_static(const struct call *call);

/* Does nothing outside a campaign. */
void link_adapt_to_campaign(struct arena *arena, struct compiler *compiler);

#endif
