#include "daemon/checks.h"

#include "net/host_link/socket.h"

#include <sys/stat.h>

bool check_access(const struct daemon_settings *settings, bool insecure, struct link_keys *keys,
                  struct error *error)
{
    const char *path = is_given(settings->secret_file) ? settings->secret_file : NULL;
    const char *fault = path ? link_keys_read(path, keys) : link_keys_derive(NULL, keys);
    if (!fault && keys->read_only)
        fault = "holds an inspector key; the daemon needs the secret itself";
    if (fault)
        return error_set(error, "the secret file %s %s", path ? path : "(none)", fault);
    if (keys->has_secret || insecure)
        return true;

    const char *addresses[] = {settings->host_listen, settings->client_listen,
                               settings->http_listen};
    for (size_t i = 0; i < COUNT_OF(addresses); i++)
        if (!address_is_local(addresses[i]))
            return error_set(error,
                             "%s is not a loopback address, and there is no secret; give "
                             "--secret-file, or --insecure to let anyone who reaches it in",
                             addresses[i]);
    return true;
}

/* 0 for a folder, else a libuv error. */
static int find_folder(const char *path)
{
    uv_fs_t request;
    int status = uv_fs_stat(NULL, &request, path, NULL);
    if (status == 0 && (request.statbuf.st_mode & S_IFMT) != S_IFDIR)
        status = UV_ENOTDIR;
    uv_fs_req_cleanup(&request);
    return status;
}

static int make_folder(const char *path)
{
    uv_fs_t request;
    int status = uv_fs_mkdir(NULL, &request, path, 0777, NULL);
    uv_fs_req_cleanup(&request);
    return status == UV_EEXIST ? 0 : status; /* another daemon may just have made it */
}

bool check_folders(const struct daemon_settings *settings, bool create, struct error *error)
{
    int status = is_given(settings->levels) ? find_folder(settings->levels) : 0;
    if (status != 0)
        return error_set(error, "the folder of levels, %s: %s", settings->levels,
                         uv_strerror(status));
    status = is_given(settings->record) ? find_folder(settings->record) : 0;
    if (status == UV_ENOENT)
        status = create ? make_folder(settings->record) : 0;
    if (status != 0)
        return error_set(error, "the folder for recordings, %s: %s", settings->record,
                         uv_strerror(status));
    return true;
}
