/* The parts of AFL++'s adapter that SymCC's is made from. fuzzer.h describes them. */
#ifndef FINECOV_FUZZ_FUZZERS_AFL_H
#define FINECOV_FUZZ_FUZZERS_AFL_H

#include "fuzz/fuzzers/fuzzer.h"

enum { AFL_MOST_SEED_BYTES = 1 << 20 };

bool afl_read_options(struct arena *arena, string_list options, bool takes_file, const char **extension,
                      struct error *error);
bool afl_choose_toolchain(struct arena *arena, enum build_kind kind, const char *folder,
                          struct toolchain *toolchain, struct error *error);
bool afl_describe(struct arena *arena, const struct fuzzing *fuzzing, const struct instance *instance,
                  struct process *process, struct error *error);
struct progress afl_read_progress(struct arena *arena, const struct fuzzing *fuzzing,
                                  const struct instance *instance);
void afl_list_findings(struct arena *arena, const char *folder, enum finding finding, string_list *paths);
const char *afl_explain_failure(struct arena *arena, const char *log);
void afl_describe_replay(struct arena *arena, const struct fuzzing *fuzzing, struct subject *subject);

/* A pause while it times an input makes it take that input for slow, so pauses are few. */
enum { AFL_LONGEST_PAUSE_MS = 2000 };

#endif
