#include "stop.h"

#include "place.h"
#include "run.h"
#include "units.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    const char *path;
    pid_t process;
    const struct __finecov_unit *unit;
    unsigned site;
} report;

static void print(int descriptor, const char *text)
{
    for (ssize_t count = 1; *text && count > 0; text += count)
        count = write(descriptor, text, strlen(text));
}

/* It allocates nothing, since the heap may be damaged. The first report of a run is the one that counts. */
static void tell(const char *kind, const struct place *place, const char *relation, bool is_unconfirmed,
                 const char *details)
{
    char head[3 * PLACE_MOST_BYTES], message[5 * PLACE_MOST_BYTES];
    snprintf(head, sizeof head, "%s\n%s\n%s:%lu\n%sconfirmed\n", kind, place->function, place->file,
             place->line, is_unconfirmed ? "un" : "");
    if (place->line == 0)
        snprintf(message, sizeof message, "finecov: %s\n%s", kind, details);
    else
        snprintf(message, sizeof message, "finecov: %s %s %s:%lu in %s: %s\n%s", kind, relation, place->file,
                 place->line, place->function, place->expression, details);
    print(STDERR_FILENO, message);
    int descriptor = report.path ? open(report.path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
    if (descriptor >= 0) {
        print(descriptor, head);
        print(descriptor, message);
        close(descriptor);
    }
}

static void tell_after_visit(const char *kind, const char *details)
{
    struct place place = {0};
    if (report.unit)
        place_of_site(report.unit, report.site, &place);
    tell(kind, &place, "after", false, details);
}

/* A handler of the program's own must not hide the fault. */
static _Noreturn void end_program(void)
{
    signal(SIGABRT, SIG_DFL);
    abort();
}

void stop_at_access(const struct bad_access *access)
{
    static const char *const kinds[] = {[__FINECOV_PAST_THE_END] = "past the end",
                                        [__FINECOV_BEFORE_THE_START] = "before the start",
                                        [__FINECOV_FREED] = "freed"};
    if (units_use() == USE_ENGINE)
        run_end_at_label((uint32_t)(access->unit->first_label + access->label), access->is_unconfirmed,
                         access->caller);
    units_record_hit(access->unit, access->label);
    const struct __finecov_label *label = &access->unit->labels[access->label];
    struct place place = {0};
    place_of_site(access->unit, access->site, &place);
    char details[512];
    snprintf(details, sizeof details,
             "  %s of %zu byte%s at offset %td of a %s of %zu byte%s\n%s  label %s\n",
             label->flags & __FINECOV_WRITES ? "WRITE" : "READ", access->size, access->size == 1 ? "" : "s",
             access->offset,
             access->is_variable              ? "variable"
             : label->role == __FINECOV_FREED ? "freed block"
                                              : "heap block",
             access->object_size, access->object_size == 1 ? "" : "s",
             access->is_unconfirmed
                 ? "  unconfirmed: these bytes lie within another block, which is no fault if the "
                   "pointer belongs to that one\n"
                 : "",
             place_label_id(access->unit, access->site, access->label, (char[PLACE_ID_BYTES]){0}));
    tell(kinds[label->role], &place, "at", access->is_unconfirmed, details);
    end_program();
}

void stop_at_free(const char *kind, const char *explanation, const void *caller)
{
    if (units_use() == USE_ENGINE)
        run_end_at_crash((uintptr_t)caller, caller);
    char details[128];
    snprintf(details, sizeof details, "  %s\n", explanation);
    tell_after_visit(kind, details);
    end_program();
}

void stop_for_failure(const char *message)
{
    print(STDERR_FILENO, SEARCH_FAILURE_START);
    print(STDERR_FILENO, message);
    print(STDERR_FILENO, "\n");
    _exit(1);
}

/* What becomes of the program's own children is the program's business. */
static void report_signal(int number, siginfo_t *details, void *context)
{
    (void)details, (void)context;
    if (getpid() == report.process)
        tell_after_visit(run_signal_name(number), "");
    signal(number, SIG_DFL);
    raise(number);
}

void stop_report_to(const char *path)
{
    report.path = path;
    report.process = getpid();
    run_catch_crashes(report_signal);
}

void stop_note_visit(const struct __finecov_unit *unit, unsigned site)
{
    report.unit = unit;
    report.site = site;
}
