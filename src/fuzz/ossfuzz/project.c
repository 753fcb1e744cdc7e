#include "fuzz/ossfuzz/project.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "fuzz/ossfuzz/dockerfile.h"
#include "fuzz/output/status.h"

#include <glob.h>
#include <string.h>
#include <strings.h>

/* Old C builds with new compilers only if these stay warnings, as they do in OSS-Fuzz's image. */
#define LENIENCE                                                                                    \
    "-Wno-unknown-warning-option -Wno-error=implicit-function-declaration -Wno-error=implicit-int " \
    "-Wno-error=int-conversion -Wno-error=incompatible-function-pointer-types "                     \
    "-Wno-error=incompatible-pointer-types "                                                        \
    "-Wno-error=deprecated-declarations"

#define PROGRAM_FOLDER "finecov-out"

struct layout {
    struct arena *arena;
    const char *project, *source; /* absolute folders */
    struct target *target;
};

static void add_part(struct layout *layout, const char *from, const char *to)
{
    LIST_PUSH(layout->arena, layout->target->parts, (struct target_part){from, to});
}

static const char *first_name(struct arena *arena, const char *path)
{
    return arena_copy(arena, path, strcspn(path, "/"));
}

/* The one with the name of the checkout, or else the one that the script starts in, or else the first. */
static const struct dockerfile_step *find_main_clone(const struct layout *layout,
                                                     const struct dockerfile *file)
{
    const struct dockerfile_step *best = file->clones.items;
    LIST_EACH (clone, file->clones)
        best = string_equals(clone->to, first_name(layout->arena, file->work_folder)) ? clone : best;
    LIST_EACH (clone, file->clones)
        best = strcasecmp(path_name(clone->to), path_name(layout->source)) == 0 ? clone : best;
    return best;
}

static void add_clones(struct layout *layout, const struct dockerfile *file)
{
    struct arena *arena = layout->arena;
    const struct dockerfile_step *main_clone = find_main_clone(layout, file);
    LIST_EACH (clone, file->clones) {
        const char *beside = path_join(arena, path_folder(arena, layout->source), path_name(clone->to));
        if (clone == main_clone || file_is_folder(beside))
            add_part(layout, clone == main_clone ? layout->source : beside, clone->to);
        else
            status_note("warning: the Dockerfile also clones %s\n  if the build needs that, clone it to %s",
                        clone->from, beside);
    }
}

static const char *as_literal_pattern(struct arena *arena, const char *path)
{
    struct text pattern = {.arena = arena};
    for (const char *at = path; *at; at++)
        text_add_format(&pattern, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
    return text_string(&pattern);
}

/* Of a folder, Docker copies what is in it. */
static void add_copy(struct layout *layout, const char *context, struct dockerfile_step copy)
{
    struct arena *arena = layout->arena;
    bool is_into_folder = copy.is_into_folder;
    LIST_EACH (part, layout->target->parts) {
        const char *below = string_equals(part->to, copy.to) ? "."
                            : string_equals(part->to, ".")   ? copy.to
                                                             : path_below(part->to, copy.to);
        is_into_folder |= below && file_is_folder(path_join(arena, part->from, below));
    }
    glob_t found = {0};
    glob(path_join(arena, as_literal_pattern(arena, context), copy.from), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        add_part(layout, path_absolute(arena, path),
                 file_is_folder(path) || !(is_into_folder || found.gl_pathc > 1)
                     ? copy.to
                     : path_join(arena, copy.to, path_name(path)));
    }
    if (found.gl_pathc == 0)
        status_note("warning: the Dockerfile copies %s, which matches no file in %s", copy.from, context);
    globfree(&found);
}

static struct dockerfile read_dockerfile(const struct layout *layout)
{
    struct arena *arena = layout->arena;
    const char *text = NULL;
    encoding_read_file(arena, path_join(arena, layout->project, "Dockerfile"), &text, &(struct error){0});
    if (text)
        return dockerfile_parse(arena, text);
    struct dockerfile usual = {.work_folder = path_name(layout->source)};
    LIST_PUSH(arena, usual.clones, (struct dockerfile_step){"", usual.work_folder, false});
    if (!string_equals(layout->project, layout->source))
        LIST_PUSH(arena, usual.copies, (struct dockerfile_step){"*.*", ".", true});
    return usual;
}

static void lay_out(struct layout *layout, const struct dockerfile *file, const char *script)
{
    struct arena *arena = layout->arena;
    add_clones(layout, file);
    /* ClusterFuzzLite builds its image from the top of the repository. */
    const char *context =
        string_equals(path_name(layout->project), ".clusterfuzzlite") ? layout->source : layout->project;
    bool is_copied = file->clones.count > 0;
    LIST_EACH (copy, file->copies)
        is_copied |= file_is_same(path_join(arena, context, copy->from), layout->source);
    if (!is_copied)
        add_part(layout, layout->source,
                 string_equals(file->work_folder, ".") ? path_name(layout->source)
                                                       : first_name(arena, file->work_folder));
    LIST_EACH (copy, file->copies)
        add_copy(layout, context, *copy);
    add_part(layout, script, "build.sh");
    LIST_EACH (command, file->other_commands)
        status_note("warning: this step of the Dockerfile is not run: %.200s", *command);
}

static const char *command_for(struct arena *arena, const struct dockerfile *file)
{
    const char *folder = words_quote(arena, file->work_folder, QUOTING_SHELL);
    /* One may fail for want of a repository that the harness does not need. The log says so. */
    struct text steps = {.arena = arena};
    LIST_EACH (command, file->file_commands)
        text_add_format(&steps, "{ (%s) || true; } && ", *command);
    return string_format(
        arena,
        "export SRC=\"$PWD\" OUT=\"$PWD/" PROGRAM_FOLDER "\" WORK=\"$PWD/finecov-work\" CC=clang CXX=clang++ "
        "CFLAGS=\"" LENIENCE " ${CFLAGS-}\" CXXFLAGS=\"${CXXFLAGS-}\" SANITIZER=address SANITIZER_FLAGS= "
        "COVERAGE_FLAGS= FUZZER_LDFLAGS= FUZZING_ENGINE=libfuzzer FUZZING_LANGUAGE=c ARCHITECTURE=\"$(uname "
        "-m)\" "
        "LIB_FUZZING_ENGINE_DEPRECATED=\"$LIB_FUZZING_ENGINE\" && "
        "mkdir -p \"$OUT\" \"$WORK\" ./%s && %scd ./%s && exec bash -eu \"$SRC/build.sh\"",
        folder, text_string(&steps), folder);
}

bool project_read(struct arena *arena, const char *script, const char *source, struct target *target,
                  struct error *error)
{
    const char *named = file_is_folder(script) ? path_join(arena, script, "build.sh") : script;
    if (!file_is_regular(named))
        return FAIL(error, "there is no file %s\ngive --oss-fuzz the project's build.sh", named);
    if (!file_is_folder(source))
        return FAIL(error,
                    "there is no folder %s\ngive --source the checkout of the code that is to be fuzzed",
                    source);
    *target = (struct target){.tree = path_absolute(arena, source), .program_folder = PROGRAM_FOLDER};
    struct layout layout = {arena, path_absolute(arena, path_folder(arena, named)), target->tree, target};
    struct dockerfile file = read_dockerfile(&layout);
    if (file.clones.count > 0 && file.clones.items[0].from[0] &&
        file_exists(path_join(arena, layout.source, "project.yaml")))
        return FAIL_USAGE(
            error,
            "%s has the project's files for OSS-Fuzz, and not its code\nclone %s, and give that to --source",
            source, find_main_clone(&layout, &file)->from);
    lay_out(&layout, &file, path_absolute(arena, named));
    target->build_command = command_for(arena, &file);
    return true;
}
