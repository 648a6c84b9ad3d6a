server_sources += files('decode.c')
