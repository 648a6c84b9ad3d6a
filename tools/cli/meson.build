tools_sources += files('command.c', 'connect.c', 'ping.c')
