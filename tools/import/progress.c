#include "import/progress.h"

#include <stdio.h>
#include <uv.h>

enum {
    DELAY_NS = 300000000,
    INTERVAL_NS = 100000000,
    WIDTH = 30
};

struct progress progress_start(const char *label)
{
    if (uv_guess_handle(fileno(stderr)) != UV_TTY)
        return (struct progress){0};
    return (struct progress){.label = label, .next_ns = uv_hrtime() + DELAY_NS};
}

void progress_update(struct progress *progress, uint64_t done, uint64_t total)
{
    if (!progress->label || total == 0 || uv_hrtime() < progress->next_ns)
        return;
    progress->next_ns = uv_hrtime() + INTERVAL_NS;
    progress->drawn = true;
    double share = done < total ? (double)done / (double)total : 1;
    char bar[WIDTH + 1] = {0};
    for (int i = 0; i < WIDTH; i++)
        bar[i] = i < share * WIDTH ? '#' : ' ';
    fprintf(stderr, "\r%s [%s] %3.0f%%", progress->label, bar, 100 * share);
}

void progress_end(struct progress *progress)
{
    if (progress->drawn)
        fputs("\r\033[K", stderr);
    *progress = (struct progress){0};
}
