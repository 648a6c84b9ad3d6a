#include "daemon/invocation.h"

#include "base/text.h"
#include "daemon/config/load.h"

struct daemon_flag {
    const char *name, *value, *help;
    const char *key; /* in the config; or NULL, and then it sets the member at `offset` */
    size_t offset;
};

#define MEMBER(member) NULL, offsetof(struct invocation, member)

static const struct daemon_flag flags[] = {
    {"--config", "FILE", "Read settings and definitions from this YAML file.", MEMBER(config_path)},
    {"--host-listen", "ADDR", "Listen for hosts at IP:PORT or unix:PATH.", "host_listen"},
    {"--client-listen", "IP:PORT", "Listen for game clients here.", "client_listen"},
    {"--http-listen", "IP:PORT", "Serve /metrics and /healthz here.", "http_listen"},
    {"--secret-file", "FILE", "Read the shared secret from this file.", "secret_file"},
    {"--record", "DIR", "Record each world in this folder.", "record"},
    {"--levels", "DIR", "Let hosts load the cooked levels in this folder.", "levels"},
    {"--threads", "N", "Run each world's senses on this many threads.", "threads"},
    {"--log-format", "FORMAT", "Log as text or json.", "log_format"},
    {"--quiet", NULL, "Log only warnings and errors.", MEMBER(quiet)},
    {"--insecure", NULL, "Listen beyond loopback with no secret.", MEMBER(insecure)},
    {"--check", NULL, "Check the config, the flags and the secret, and exit.", MEMBER(check)},
    {"--help", NULL, "Show this help.", MEMBER(help)},
    {"--version", NULL, "Show the release.", MEMBER(version)},
};

void invocation_print_help(FILE *out)
{
    fputs("Usage: perceptd [FLAGS]\n\n"
          "Runs the senses and beliefs of a game's NPCs. It binds loopback unless told otherwise;\n"
          "port 0 picks a free one. SIGHUP reloads the config, and SIGTERM stops it.\n\nFlags:\n",
          out);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        char usage[64];
        snprintf(usage, sizeof usage, "%s %s", flags[i].name, flags[i].value ? flags[i].value : "");
        fprintf(out, "  %-24s %s\n", usage, flags[i].help);
    }
}

static const struct daemon_flag *find_flag(const char *word, struct error *error)
{
    if (strcmp(word, "-h") == 0)
        word = "--help";
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    struct nearest nearest = {.wanted = name};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (strcmp(flags[i].name, name) == 0)
            return &flags[i];
        nearest_offer(&nearest, flags[i].name);
    }
    if (nearest.best[0])
        error_format(error, "%s is not a flag; did you mean %s?", word, nearest.best);
    else
        error_format(error, "%s is not a flag; see --help", word);
    return NULL;
}

bool invocation_parse(int count, char **words, struct invocation *invocation, struct error *error)
{
    for (int i = 0; i < count; i++) {
        const struct daemon_flag *flag = find_flag(words[i], error);
        if (!flag)
            return false;
        const char *equals = strchr(words[i], '=');
        void *member = (char *)invocation + flag->offset;
        if (!flag->value) {
            if (equals)
                return error_set(error, "%s takes no value", flag->name);
            *(bool *)member = true;
            continue;
        }
        const char *value = equals ? equals + 1 : i + 1 < count ? words[++i] : "";
        /* An empty value is most often a variable that was never set. */
        if (!value[0])
            return error_set(error, "%s needs a %s", flag->name, flag->value);
        if (flag->key)
            array_push(&invocation->settings, (struct given_setting){flag->key, value});
        else
            *(const char **)member = value;
    }
    return true;
}

static bool apply_setting(const struct given_setting *given, struct daemon_config *config,
                          struct error *error)
{
    struct setting_path path;
    if (!schema_find(&daemon_schema, given->key, &path, error))
        return false;
    if (path.row->type != SETTING_INTEGER)
        return daemon_config_set(config, &(struct field)TEXTS_FIELD(given->key, given->value),
                                 error);
    char *end;
    double number = (double)strtol(given->value, &end, 10);
    if (*end != '\0')
        return error_set(error, "%s is \"%s\", but must be a whole number", given->key,
                         given->value);
    return daemon_config_set(config, &(struct field)NUMBERS_FIELD(given->key, number), error);
}

bool invocation_load(const struct invocation *invocation, struct daemon_config *config,
                     struct error *error)
{
    daemon_config_init(config);
    if (invocation->config_path && !config_load(invocation->config_path, config, error))
        return false;
    array_for(given, &invocation->settings)
        if (!apply_setting(given, config, error))
            return false;
    daemon_config_finish(config);
    return true;
}

void invocation_free(struct invocation *invocation)
{
    array_free(&invocation->settings);
}
