server_sources += files('index.c', 'override.c', 'reader.c', 'replayer.c', 'writer.c')
