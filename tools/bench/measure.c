#include "bench/measure.h"

#include "cli/command.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

static double read_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double wall_ms(void)
{
    return read_ms(CLOCK_MONOTONIC);
}

double cpu_ms(void)
{
    return read_ms(CLOCK_THREAD_CPUTIME_ID);
}

double heap_mb(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / 1e6;
}

static int compare_samples(const void *a, const void *b)
{
    return ORDER(*(const double *)a, *(const double *)b);
}

double percentile(samples *all, double percent)
{
    if (all->count == 0)
        give_up("nothing was measured");
    array_sort(all, compare_samples);
    return all->items[(size_t)((double)(all->count - 1) * percent / 100 + 0.5)];
}

double take_median(samples *all)
{
    double median = percentile(all, 50);
    array_free(all);
    return median;
}

static void print_for_people(json_t *row)
{
    const char *key;
    json_t *value;
    bool first = true;
    json_object_foreach(row, key, value) {
        if (!first)
            printf("  %-30s", key);
        first = false;
        if (json_is_string(value))
            printf("%s\n", json_string_value(value));
        else if (json_is_boolean(value))
            printf("%s\n", json_is_true(value) ? "yes" : "no");
        else
            printf(json_number_value(value) < 1000 ? "%.3g\n" : "%.0f\n", json_number_value(value));
    }
}

void report(bool as_json, json_t *row)
{
    if (!row)
        give_up("a figure is not a number");
    if (as_json)
        json_dumpf(row, stdout, JSON_COMPACT | JSON_REAL_PRECISION(4));
    else
        print_for_people(row);
    putchar('\n');
    fflush(stdout);
    json_decref(row);
}

void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("percept-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_BAD_INPUT);
}
