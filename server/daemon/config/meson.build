server_sources += files('load.c')
