server_sources += files('decode.c', is_windows ? 'convert_windows.c' : 'convert_posix.c')
