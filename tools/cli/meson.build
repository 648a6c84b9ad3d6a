tools_sources += files('command.c')
