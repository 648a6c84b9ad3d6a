server_sources += files('log.c', 'platform.c', 'pool.c', 'settings.c')
