/* Real programs under test. Each dies with the test that started it, and a wait that passes
 * PATIENCE_MS fails the test. Texts last until the test ends. */
#pragma once

#include "integration/support/scratch.h"

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum {
    PATIENCE_MS = 60000 /* long, so that a loaded machine fails nothing */
};

/* A list of words that ends with NULL. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct process {
    pid_t pid;                       /* 0 once it has been waited for */
    int status;                      /* then its exit status, or 128 + the signal that ended it */
    const char *out_path, *err_path; /* files that take its standard output and error */
};

struct outcome {
    int status;
    const char *out, *err;
};

/* The first word is a path, or a name on PATH. */
struct process process_start(const char *const *words);
bool process_running(struct process *process);
struct outcome process_wait(struct process *process);
/* Sends the signal, and waits. */
struct outcome process_end(struct process *process, int signal_number);
/* Waits until `text` is in the file, which is the process's out_path or err_path; gives the file.
 */
const char *process_await(struct process *process, const char *path, const char *text);

struct outcome run_program(const char *const *words);
/* `percept` from this build: `RUN_PERCEPT("info", path).out`. */
#define RUN_PERCEPT(...) run_program(WORDS(test_setting("PERCEPT"), __VA_ARGS__))
#define START_PERCEPT(...) process_start(WORDS(test_setting("PERCEPT"), __VA_ARGS__))

int64_t now_ms(void);
void sleep_ms(int64_t duration_ms);
