#include "coverage/corpus.h"

#include "base/file.h"
#include "base/path.h"

/* The folders that are being listed, so that a link to one of them is not followed for ever. */
struct ancestry {
    const char *folder;
    const struct ancestry *parent;
};

static bool is_afl_instance(struct arena *arena, const char *folder)
{
    return file_is_folder(path_join(arena, folder, "queue")) &&
           file_exists(path_join(arena, folder, "plot_data"));
}

static bool is_findings_folder(const char *name)
{
    return string_equals(name, "corpus") || string_equals(name, "crashes") || string_equals(name, "hangs");
}

static bool add_folder(struct arena *arena, const struct ancestry *here, string_list *inputs,
                       struct error *error)
{
    for (const struct ancestry *above = here->parent; above; above = above->parent)
        if (file_is_same(above->folder, here->folder))
            return true;
    string_list entries = {0};
    if (!folder_list(arena, here->folder, &entries, error))
        return false;
    bool is_instance = is_afl_instance(arena, here->folder);
    bool is_in_instance = is_afl_instance(arena, path_join(arena, here->folder, ".."));
    bool is_campaign = file_exists(path_join(arena, here->folder, CAMPAIGN_MARKER));
    LIST_EACH (entry, entries) {
        if (is_campaign && !is_findings_folder(path_name(*entry)))
            continue;
        bool is_input = !is_instance && (!is_in_instance || string_starts_with(path_name(*entry), "id"));
        if (file_is_regular(*entry) && is_input)
            strings_add(arena, inputs, *entry);
        else if (file_is_folder(*entry) &&
                 !add_folder(arena, &(struct ancestry){*entry, here}, inputs, error))
            return false;
    }
    return true;
}

bool corpus_add(struct arena *arena, const char *path, string_list *inputs, struct error *error)
{
    if (file_is_folder(path))
        return add_folder(arena, &(struct ancestry){path, NULL}, inputs, error);
    if (!file_is_regular(path))
        return FAIL(error, "there is no file or folder %s\ngive -i a folder of inputs", path);
    strings_add(arena, inputs, path);
    return true;
}
