/* perceptd's command line, and the config that it leads to. */
#pragma once

#include "daemon/settings.h"

#include <stdio.h>

struct given_setting {
    const char *key, *value;
};

/* Points into the words that it was parsed from. A zeroed one is a daemon with no flags. */
struct invocation {
    const char *config_path;
    bool check, insecure, quiet, help, version;
    /* Flags that stand for keys of the config, and win over the file's. */
    ARRAY(struct given_setting) settings;
};

bool invocation_parse(int count, char **words, struct invocation *invocation, struct error *error);
void invocation_print_help(FILE *out);
/* Defaults, then the file, then the flags. `config` needs freeing even after a failure. */
bool invocation_load(const struct invocation *invocation, struct daemon_config *config,
                     struct error *error);
void invocation_free(struct invocation *invocation);
