#include "fuzz/output/summary.h"

#include "base/file.h"
#include "base/path.h"
#include "coverage/report/summary.h"
#include "fuzz/bugs/bug_file.h"
#include "fuzz/bugs/html_bugs.h"
#include "fuzz/bugs/sarif.h"

void campaign_summary_add(struct arena *arena, const struct campaign_folder *folder,
                          const struct coverage *coverage, const struct bugs *bugs, json_t *summary)
{
    for (enum finding finding = 0; finding < FINDING_COUNT; finding++) {
        string_list paths = {0};
        folder_list(arena, folder->findings[finding], &paths, &(struct error){0});
        json_object_set_new(summary, path_name(folder->findings[finding]),
                            json_integer((json_int_t)paths.count));
    }
    json_object_set_new(summary, "criteria", summary_json(arena, coverage));
    bug_files_summarise(bugs, summary);
}

bool campaign_summary_write(struct arena *arena, const struct campaign_folder *folder,
                            const struct advice *advice, const struct bugs *bugs, const json_t *summary,
                            struct error *error)
{
    json_t *sarif = sarif_of(arena, bugs, &advice->gaps);
    bool is_written = json_save(path_join(arena, folder->path, "summary.json"), summary, error) &&
                      json_save(path_join(arena, folder->path, "bugs.sarif"), sarif, error) &&
                      html_write_with_bugs(advice, bugs, path_join(arena, folder->path, "report"), error);
    json_decref(sarif);
    return is_written;
}

void campaign_summary_print(struct arena *arena, const struct campaign_folder *folder, const json_t *summary)
{
    for (enum finding finding = 0; finding < FINDING_COUNT; finding++) {
        const char *name = path_name(folder->findings[finding]);
        printf("%-8s %lld in %s\n", string_format(arena, "%s:", name),
               json_integer_value(json_object_get(summary, name)), path_join(arena, folder->name, name));
    }
    printf("report:  %s\n", path_join(arena, folder->name, "report/index.html"));
}
