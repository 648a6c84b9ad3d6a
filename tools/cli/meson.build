tools_sources += files('command.c', 'connect.c', 'explain.c', 'ping.c', 'tune.c')
