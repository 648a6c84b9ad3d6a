#include "files/level/file.h"

#include <stdio.h>
#include <uv.h>

uint64_t file_size(const char *path)
{
    uv_fs_t request;
    uint64_t size = uv_fs_stat(NULL, &request, path, NULL) == 0 ? request.statbuf.st_size : 0;
    uv_fs_req_cleanup(&request);
    return size;
}

int file_write_all(int file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        size_t part = size - done < INT32_MAX ? size - done : INT32_MAX;
        uv_buf_t buffer = uv_buf_init((char *)bytes + done, (unsigned)part);
        uv_fs_t request;
        int written = uv_fs_write(NULL, &request, file, &buffer, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        if (written <= 0)
            return written < 0 ? written : UV_EIO;
        done += (size_t)written;
    }
    return 0;
}

int file_create(const char *path, int flags)
{
    uv_fs_t request;
    int file = uv_fs_open(NULL, &request, path, UV_FS_O_WRONLY | UV_FS_O_CREAT | flags, 0666, NULL);
    uv_fs_req_cleanup(&request);
    return file;
}

int file_finish(int file)
{
    uv_fs_t request;
    int synced = uv_fs_fsync(NULL, &request, file, NULL);
    uv_fs_req_cleanup(&request);
    int closed = uv_fs_close(NULL, &request, file, NULL);
    uv_fs_req_cleanup(&request);
    return synced < 0 && synced != UV_EINVAL ? synced : closed; /* a pipe cannot be synced */
}

static int write_and_rename(const char *temporary, const char *path, const void *bytes, size_t size)
{
    int file = file_create(temporary, UV_FS_O_EXCL);
    if (file < 0)
        return file;
    int status = file_write_all(file, bytes, size), finished = file_finish(file);
    uv_fs_t request;
    if (status == 0)
        status = finished;
    if (status == 0) {
        status = uv_fs_rename(NULL, &request, temporary, path, NULL);
        uv_fs_req_cleanup(&request);
    }
    if (status < 0) {
        uv_fs_unlink(NULL, &request, temporary, NULL);
        uv_fs_req_cleanup(&request);
    }
    return status;
}

/* Renaming over a device or a pipe would replace it with a file. */
static bool is_special(const char *path)
{
    uv_fs_t request;
    bool special = uv_fs_stat(NULL, &request, path, NULL) == 0 &&
                   (request.statbuf.st_mode & S_IFMT) != S_IFREG;
    uv_fs_req_cleanup(&request);
    return special;
}

bool file_replace(const char *path, const void *bytes, size_t size, struct error *error)
{
    if (is_special(path))
        return error_set(error, "%s: cannot write it: it is not a regular file", path);
    size_t length = strlen(path) + 32;
    char *temporary = memory_alloc(length, 1);
    snprintf(temporary, length, "%s.%x%08x.part", path, (unsigned)uv_os_getpid(),
             (unsigned)uv_hrtime());
    int status = write_and_rename(temporary, path, bytes, size);
    memory_free(temporary);
    return status == 0 || error_set(error, "%s: cannot write it: %s", path, uv_strerror(status));
}
