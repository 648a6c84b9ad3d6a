server_sources += files('cooked_file.c', 'file.c', 'level_cache.c')
