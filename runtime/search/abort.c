/* The program's calls of abort, and its failed assertions, which the linker leads here with --wrap. The C
 * library would make system calls on its way out, after which the engine needs a new process. And the caller
 * tells one such crash from another. */
#include "run.h"
#include "units.h"

#pragma GCC visibility push(default)

_Noreturn void __real_abort(void);
_Noreturn void __real___assert_fail(const char *assertion, const char *file, unsigned line,
                                    const char *function);

/* A program may wrap them itself. */
__attribute__((weak)) _Noreturn void __wrap_abort(void);
__attribute__((weak)) _Noreturn void __wrap___assert_fail(const char *assertion, const char *file,
                                                          unsigned line, const char *function);

#pragma GCC visibility pop

void __wrap_abort(void)
{
    if (units_use() == USE_ENGINE && run_is_in_charge())
        run_end_at_crash((uintptr_t)__builtin_return_address(0), __builtin_return_address(0));
    __real_abort();
}

void __wrap___assert_fail(const char *assertion, const char *file, unsigned line, const char *function)
{
    if (units_use() == USE_ENGINE && run_is_in_charge())
        run_end_at_crash((uintptr_t)assertion + line, __builtin_return_address(0));
    __real___assert_fail(assertion, file, line, function);
}
