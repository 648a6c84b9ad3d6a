server_sources += files('cooked_file.c', 'file.c')
