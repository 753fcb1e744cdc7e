#include "fuzz/bugs/reproduce.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"

#include <errno.h>
#include <fts.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *programs_of(struct arena *arena, const struct bugs *bugs)
{
    return path_join(arena, bugs->folder, "programs");
}

/* A link into the build has to lead into the copy. */
static bool copy_link(struct arena *arena, const char *top, const FTSENT *entry, const char *to)
{
    char text[PATH_MAX] = "";
    if (readlink(entry->fts_path, text, sizeof text - 1) < 0)
        return false;
    struct text way = {.arena = arena};
    for (int level = 1; level < entry->fts_level && path_below(top, text); level++)
        text_add(&way, "../");
    text_add(&way, path_below(top, text) ? path_below(top, text) : text);
    return symlink(text_string(&way), to) == 0;
}

/* Only code is really copied, so that a large tree takes little room. */
static bool copy_entry(struct arena *arena, const char *top, const FTSENT *entry, const char *to)
{
    const char *extension = path_extension(entry->fts_name);
    if (entry->fts_info == FTS_D)
        return mkdir(to, 0777) == 0;
    if (entry->fts_info == FTS_SL)
        return copy_link(arena, top, entry, to);
    if (entry->fts_info != FTS_F || string_equals(extension, ".o") || string_equals(extension, ".a"))
        return true;
    mode_t mode = entry->fts_statp->st_mode & 0777;
    return (!(mode & S_IXUSR) && link(entry->fts_path, to) == 0) ||
           (file_copy(entry->fts_path, to, &(struct error){0}) && chmod(to, mode) == 0);
}

static bool copy_build(struct arena *arena, const struct subject *subject, const char *copy,
                       struct error *error)
{
    const char *own = subject->own, *below = path_below(own, subject->program.path),
               *program = below ? path_join(arena, copy, below) : copy;
    if (file_is_executable_binary(program) && file_size(program) == file_size(subject->program.path) &&
        access(program, X_OK) == 0)
        return true;
    folder_remove(copy);
    const char *draft = path_join(arena, path_folder(arena, copy), "draft");
    folder_remove(draft);
    if (!folder_create(path_folder(arena, copy), error))
        return false;
    FTS *walk = fts_open((char *[]){arena_string(arena, own), NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    bool is_copied = walk != NULL;
    for (const FTSENT *entry = walk ? fts_read(walk) : NULL; entry && is_copied; entry = fts_read(walk))
        is_copied =
            copy_entry(arena, own, entry, string_format(arena, "%s%s", draft, entry->fts_path + strlen(own)));
    is_copied =
        (is_copied && rename(draft, copy) == 0) ||
        FAIL(error, "cannot copy the build to %s: %s\ncheck that the disk has room", copy, strerror(errno));
    if (walk)
        fts_close(walk);
    return is_copied;
}

static const char *quoted(struct arena *arena, const char *word)
{
    return words_quote(arena, word, QUOTING_SHELL);
}

static void add_argument(struct text *script, const char *word, const char *input, const struct bug *bug)
{
    struct arena *arena = script->arena;
    const char *rest = word;
    text_add(script, bug->earlier_count > 0 && string_equals(word, "@@") ? " \"$bug\"/earlier/* " : " ");
    for (const char *mark = strstr(rest, "@@"); mark; mark = strstr(rest, "@@")) {
        if (mark > rest)
            text_add(script, quoted(arena, arena_copy(arena, rest, (size_t)(mark - rest))));
        text_add(script, input);
        rest = mark + 2;
    }
    if (rest[0] || rest == word)
        text_add(script, quoted(arena, rest));
}

/* The program names its libraries by their paths in work/. */
static void add_library_path(struct text *script, const char *own)
{
    struct arena *arena = script->arena;
    string_list libraries = folder_find_libraries(arena, own), folders = {0};
    LIST_EACH (library, libraries) {
        const char *below = path_folder(arena, path_below(own, *library));
        const char *folder = string_format(arena, "\"$build\"/%s", quoted(arena, below));
        if (!strings_contain(folders, folder))
            strings_add(arena, &folders, folder);
    }
    if (folders.count > 0)
        text_add_format(script, "export LD_LIBRARY_PATH=%s${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\n",
                        words_join(arena, folders, ":"));
}

/* A program may change or remove its input, and so gets a copy. */
static const char *script_of(struct arena *arena, const struct bug *bug, const struct attempt *attempt,
                             const struct fault *fault)
{
    const struct subject *subject = attempt->subject;
    const struct program *program = &subject->program;
    struct text script = {.arena = arena};
    const char *input = string_format(arena, "\"$scratch/%s\"", program_input_name(arena, program));
    text_add_format(&script,
                    "#!/bin/sh\n"
                    "# Runs the program on this bug's input, or on the file that is given.\n"
                    "bug=$(dirname \"$(readlink -f \"$0\")\")\n"
                    "scratch=$(mktemp -d) || exit\n"
                    "trap 'rm -rf \"$scratch\"' EXIT\n"
                    "cp -- \"${1:-$bug/input}\" %s || exit\n",
                    input);
    /* A sanitizer cannot tell its symbolizer of a path with a quote or a line end, and a colon would split
     * LD_LIBRARY_PATH. */
    if (bug->build)
        text_add_format(&script,
                        "build=$bug/../../programs/%s\n"
                        "case $build in *[\\\":\\;[:cntrl:]]*) cp -R \"$build\" \"$scratch/build\" && "
                        "build=$scratch/build ;; esac\n",
                        bug->build);
    if (subject->home)
        text_add_format(&script, "cd %s 2>/dev/null || cd \"$scratch\" || exit\n",
                        quoted(arena, subject->home));
    else
        text_add(&script, "cd \"$build\" || exit\n");
    const char *below = subject->own ? path_below(subject->own, program->path) : NULL;
    if (below)
        add_library_path(&script, subject->own);
    string_list variables = attempt_variables(arena, attempt, fault);
    LIST_EACH (variable, variables)
        text_add_format(&script, "%s \\\n", words_assignment(arena, *variable));
    text_add(&script, below        ? string_format(arena, "\"$build\"/%s", quoted(arena, below))
                      : bug->build ? "\"$build\""
                                   : quoted(arena, program->command.items[0]));
    for (size_t i = 1; i < program->command.count; i++)
        add_argument(&script, program->command.items[i], input, bug);
    text_add_format(&script, "%s%s\n", program->takes_file ? "" : " < ", program->takes_file ? "" : input);
    return text_string(&script);
}

bool reproduce_write(struct arena *arena, const struct bugs *bugs, struct bug *bug,
                     const struct attempt *attempt, const struct fault *fault, struct error *error)
{
    const struct subject *subject = attempt->subject;
    bug->build = subject->own ? string_format(arena, "%s-%016" PRIx64, subject->name, subject->digest) : NULL;
    struct arena *scratch = arena_new();
    const char *path = bug_path(scratch, bugs, bug, "reproduce"),
               *script = script_of(scratch, bug, attempt, fault);
    bool is_written =
        (!subject->own ||
         copy_build(scratch, subject, path_join(scratch, programs_of(scratch, bugs), bug->build), error)) &&
        file_write(path, script, strlen(script), error);
    chmod(path, 0755);
    arena_free(scratch);
    return is_written;
}

void reproduce_remove_unused(const struct bugs *bugs)
{
    struct arena *arena = arena_new();
    string_list used = {0}, copies = {0};
    LIST_EACH (bug, bugs->list) {
        /* A bug whose record was damaged has only its script. */
        if ((*bug)->build)
            strings_add(arena, &used, (*bug)->build);
        else
            strings_add(arena, &used, file_read_or_empty(arena, bug_path(arena, bugs, *bug, "reproduce")));
    }
    const char *names = words_join(arena, used, "\n");
    folder_list(arena, programs_of(arena, bugs), &copies, &(struct error){0});
    LIST_EACH (copy, copies)
        if (!strstr(names, path_name(*copy)))
            folder_remove(*copy);
    arena_free(arena);
}
