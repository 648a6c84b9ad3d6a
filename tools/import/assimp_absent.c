/* Takes the place of assimp.c in a build without Assimp. */
#include "import/importer.h"

bool assimp_reads(const char *extension)
{
    (void)extension;
    return false;
}

bool assimp_import(struct importer *importer, struct error *error)
{
    return error_set(error, "%s: it needs Assimp, and this build has none", importer->path);
}
