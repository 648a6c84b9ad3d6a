tools_sources += files('command.c', 'connect.c', 'explain.c', 'feel.c', 'ping.c', 'tune.c')
