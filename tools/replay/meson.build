tools_sources += files('changes.c', 'output.c', 'replay.c', 'set_flags.c')
