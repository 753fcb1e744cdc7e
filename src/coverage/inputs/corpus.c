#include "coverage/inputs/corpus.h"

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The folders that are being listed, so that a link to one of them is not followed for ever. */
struct ancestry {
    const char *folder;
    const struct ancestry *parent;
};

bool corpus_is_afl_instance(struct arena *arena, const char *folder)
{
    return file_is_folder(path_join(arena, folder, "queue")) &&
           (file_exists(path_join(arena, folder, "plot_data")) ||
            file_exists(path_join(arena, folder, "fuzzer_stats")) ||
            file_is_folder(path_join(arena, folder, "crashes")));
}

static bool is_findings_folder(const char *name)
{
    return string_equals(name, "corpus") || string_equals(name, "crashes") || string_equals(name, "hangs");
}

/* With AFL_SHA1_FILENAMES, it is the hash of the contents. */
static bool is_find_of_afl(const char *name)
{
    enum { HASH_LENGTH = 40 };
    return string_starts_with(name, "id") || strspn(name, "0123456789abcdef") == HASH_LENGTH;
}

/* Tools leave these in any folder. */
static bool is_clutter(const char *name)
{
    return STRING_IS_ONE_OF(name, ".", "..", ".DS_Store", ".keep", ".state", ".svn", ".hg") ||
           string_starts_with(name, ".git") || string_starts_with(name, "._") ||
           string_starts_with(name, ".finecov");
}

static void note_left_out(struct arena *arena, const char *path, string_list *left_out)
{
    DIR *folder = opendir(path);
    for (const struct dirent *entry = folder ? readdir(folder) : NULL; entry; entry = readdir(folder)) {
        if ((entry->d_name[0] != '.' && entry->d_type == DT_REG) || is_clutter(entry->d_name))
            continue;
        const char *whole = path_join(arena, path, entry->d_name);
        if (entry->d_name[0] == '.' || !(file_is_regular(whole) || file_is_folder(whole)))
            strings_add(arena, left_out, whole);
    }
    if (folder)
        closedir(folder);
}

static bool add_folder(struct arena *arena, const struct ancestry *here, string_list *inputs,
                       string_list *left_out, struct error *error)
{
    for (const struct ancestry *above = here->parent; above; above = above->parent)
        if (file_is_same(above->folder, here->folder))
            return true;
    string_list entries = {0};
    if (!folder_list(arena, here->folder, &entries, error))
        return false;
    bool is_instance = corpus_is_afl_instance(arena, here->folder);
    bool is_in_instance = corpus_is_afl_instance(arena, path_join(arena, here->folder, ".."));
    bool is_campaign = file_exists(path_join(arena, here->folder, CAMPAIGN_MARKER)),
         is_series = file_exists(path_join(arena, here->folder, SERIES_MARKER));
    if (left_out && !is_instance && !is_in_instance && !is_campaign)
        note_left_out(arena, here->folder, left_out);
    LIST_EACH (entry, entries) {
        if ((is_campaign && !is_findings_folder(path_name(*entry))) ||
            (is_series && string_equals(path_name(*entry), "work")))
            continue;
        bool is_input = !is_instance && (!is_in_instance || is_find_of_afl(path_name(*entry))) &&
                        !string_equals(path_name(*entry), "HONGGFUZZ.REPORT.TXT");
        if (file_is_regular(*entry) && is_input)
            strings_add(arena, inputs, *entry);
        else if (file_is_folder(*entry) && !add_folder(arena, &(struct ancestry){*entry, here}, inputs,
                                                       is_instance ? NULL : left_out, error))
            return false;
    }
    return true;
}

bool corpus_add(struct arena *arena, const char *path, string_list *inputs, struct error *error)
{
    return corpus_add_noting(arena, path, inputs, NULL, error);
}

bool corpus_add_noting(struct arena *arena, const char *path, string_list *inputs, string_list *left_out,
                       struct error *error)
{
    if (file_is_folder(path))
        return add_folder(arena, &(struct ancestry){path, NULL}, inputs, left_out, error);
    if (!file_is_regular(path))
        return FAIL(error, "there is no file or folder %s\ngive -i a folder of inputs", path);
    strings_add(arena, inputs, path);
    return true;
}

const char *corpus_extension_of(const char *path)
{
    const char *extension = path_extension(path);
    size_t length = 1;
    while (extension[0] && (isalnum((unsigned char)extension[length]) || strchr("_+-", extension[length])) &&
           extension[length])
        length++;
    return extension[0] && !extension[length] && length > 1 && length <= CORPUS_LONGEST_EXTENSION ? extension
                                                                                                  : "";
}

const char *corpus_usual_extension(string_list paths)
{
    struct map counts = {.arena = arena_new()};
    const char *usual = "";
    size_t most = 0;
    LIST_EACH (path, paths) {
        const char *extension = corpus_extension_of(*path);
        if (!extension[0])
            continue;
        size_t *count = map_slot(&counts, extension, strlen(extension), sizeof *count);
        if (++*count > most) {
            most = *count;
            usual = extension;
        }
    }
    arena_free(counts.arena);
    return usual;
}

/* After a resume, the true time is the one inside `orig:`. An input from another instance has none. */
static int64_t time_in_name(const char *name)
{
    const char *time = NULL;
    for (const char *at = strstr(name, ",time:"); at; at = strstr(at + 1, ",time:"))
        time = at;
    const char *imported = strstr(name, ",sync:");
    if (imported && (!time || imported > time))
        return FOUND_UNKNOWN;
    int64_t time_ms = time ? strtoll(time + strlen(",time:"), NULL, 10) : strstr(name, ",orig:") ? 0 : -1;
    return time_ms >= 0 ? time_ms : FOUND_UNKNOWN;
}

static bool has_afl_name(const char *path)
{
    return string_starts_with(path_name(path), "id:");
}

static int compare_times(const void *left, const void *right)
{
    const struct input_row *one = left, *other = right;
    int order = (one->found_ms > other->found_ms) - (one->found_ms < other->found_ms);
    return order != 0 ? order : strcmp(one->path, other->path);
}

void corpus_add_rows(struct arena *arena, string_list paths, struct coverage *coverage)
{
    size_t first = coverage->inputs.count;
    int64_t oldest_ms = 0;
    LIST_EACH (path, paths) {
        struct input_row input = {.path = *path, .size = -1, .found_ms = FOUND_UNKNOWN};
        struct stat status;
        if (has_afl_name(*path)) {
            input.found_ms = time_in_name(path_name(*path));
        } else if (stat(*path, &status) == 0) {
            input.found_ms = (int64_t)status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000;
            oldest_ms = oldest_ms == 0 || input.found_ms < oldest_ms ? input.found_ms : oldest_ms;
        }
        LIST_PUSH(arena, coverage->inputs, input);
    }
    coverage->epoch_ms = coverage->epoch_ms ? coverage->epoch_ms : oldest_ms;
    for (size_t i = first; i < coverage->inputs.count; i++) {
        struct input_row *input = &coverage->inputs.items[i];
        if (!has_afl_name(input->path) && input->found_ms != FOUND_UNKNOWN)
            input->found_ms = input->found_ms > coverage->epoch_ms ? input->found_ms - coverage->epoch_ms : 0;
    }
    if (paths.count > 0)
        qsort(coverage->inputs.items + first, paths.count, sizeof(struct input_row), compare_times);
}

struct sized_path {
    const char *path;
    size_t size;
};

static int compare_sizes(const void *left, const void *right)
{
    size_t one = ((const struct sized_path *)left)->size, other = ((const struct sized_path *)right)->size;
    return (one > other) - (one < other);
}

void corpus_sort_by_size(string_list paths)
{
    struct arena *arena = arena_new();
    struct sized_path *sorted = ARENA_ARRAY(arena, struct sized_path, paths.count + 1);
    for (size_t i = 0; i < paths.count; i++)
        sorted[i] = (struct sized_path){paths.items[i], file_size(paths.items[i])};
    qsort(sorted, paths.count, sizeof *sorted, compare_sizes);
    for (size_t i = 0; i < paths.count; i++)
        paths.items[i] = sorted[i].path;
    arena_free(arena);
}
