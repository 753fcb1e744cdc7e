/* Runs a JavaScript program in a new heap. One that never ends is left to the fuzzer's time limit. */
#include <duktape.h>

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    duk_context *context = duk_create_heap_default();
    if (context && size > 0)
        (void)duk_peval_lstring(context, (const char *)data, size);
    duk_destroy_heap(context);
    return 0;
}
