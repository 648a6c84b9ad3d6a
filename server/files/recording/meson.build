server_sources += files('index.c', 'override.c', 'replayer.c', 'writer.c')
