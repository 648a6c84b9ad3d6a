#include "import/mtl.h"

#include "base/text.h"
#include "files/level/file.h"
#include "files/yaml/path.h"
#include "import/text_file.h"

struct mtl_material {
    char name[IMPORT_NAME_BYTES + 1];
    double dissolve, transparency; /* `d` and `Tr`, or NaN */
    bool has_cutout;
};

/* Some exporters write Tr the wrong way round, so it only counts where there is no d. */
static void finish_material(struct importer *importer, const struct mtl_material *material)
{
    bool is_faded = isnan(material->dissolve) ? material->transparency > 0 : material->dissolve < 1;
    if (material->name[0] && (is_faded || material->has_cutout))
        importer_note_see_through(importer, material->name);
}

static double read_share(char *text)
{
    char *comma = strchr(text, ','), *end;
    if (comma)
        *comma = '.';
    double share = strtod(text, &end);
    return end == text ? NAN : share;
}

static void read_line(struct importer *importer, char *line, struct mtl_material *material)
{
    char *rest = line + strcspn(line, " \t");
    if (*rest)
        *rest++ = '\0';
    if (text_is(line, "newmtl")) {
        finish_material(importer, material);
        *material = (struct mtl_material){.dissolve = NAN, .transparency = NAN};
        snprintf(material->name, sizeof material->name, "%s", text_trim(rest));
    } else if (text_is(line, "d")) {
        material->dissolve = read_share(rest);
    } else if (text_is(line, "Tr")) {
        material->transparency = read_share(rest);
    } else if (text_is(line, "map_d")) {
        material->has_cutout = true;
    }
}

void mtl_read(struct importer *importer, const char *name)
{
    struct arena arena = {0};
    const char *path = path_beside(importer->path, name, &arena);
    struct text_file text;
    struct error unread;
    if (file_size(path) > 0 && text_file_open(&text, path, &unread)) {
        struct mtl_material material = {0};
        while (text_file_next(&text, &unread))
            read_line(importer, text_trim(text.line.items), &material);
        finish_material(importer, &material);
        text_file_close(&text);
    }
    arena_free(&arena);
}
