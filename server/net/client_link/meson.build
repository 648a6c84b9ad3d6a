server_sources += files('limits.c', 'verbs.c')
