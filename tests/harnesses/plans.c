/* A plan. It gives arms with trials and targets with something to fuzz, or else a message that names the
 * file. */
#include "base/encoding.h"
#include "experiment/plan/plan.h"
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    struct plan plan;
    struct error error;
    if (plan_parse(arena, "plan", encoding_decode(arena, (const char *)data, size), &plan, &error)) {
        LIST_EACH (arm, plan.arms)
            REQUIRE(arm->trials > 0 && arm->baseline != arm && arm->section.line <= size);
        LIST_EACH (target, plan.targets)
            REQUIRE(plan_value(target, "fuzz") && plan_definition(target) != 0);
    } else {
        REQUIRE(string_starts_with(error.message, "plan"));
    }
    arena_free(arena);
    return 0;
}
