server_sources += files('file.c')
