#include "daemon/log.h"

#include "base/text.h"
#include "daemon/platform.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>
#include <uv.h>

static const char *const level_names[] = {"info", "warning", "error"};
static bool as_json;
static enum log_level least_level;

void log_start(bool json, enum log_level least)
{
    least_level = least;
    as_json = json;
    /* Jansson would otherwise seed itself on first use, from whichever threads get there. */
    json_object_seed(0);
}

static void format_time(char *text, size_t size)
{
    uv_timeval64_t now = {0};
    uv_gettimeofday(&now);
    struct tm calendar = platform_utc(now.tv_sec);
    size_t length = strftime(text, size, "%Y-%m-%dT%H:%M:%S", &calendar);
    snprintf(text + length, size - length, ".%03dZ", now.tv_usec / 1000);
}

void log_write(enum log_level level, const char *world, const char *format, ...)
{
    if (level < least_level)
        return;
    char time[48], message[1024];
    format_time(time, sizeof time);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    text_make_printable(message);

    if (!as_json) {
        fprintf(stderr, "%s %s: %s%s%s\n", time, level_names[level], world ? world : "",
                world ? ": " : "", message);
        return;
    }
    json_t *line = json_pack("{ss ss ss* ss}", "time", time, "level", level_names[level], "world",
                             world, "message", message);
    char *text = json_dumps(line, JSON_COMPACT);
    if (text)
        fprintf(stderr, "%s\n", text);
    free(text);
    json_decref(line);
}
