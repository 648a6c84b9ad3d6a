tools_sources += files('meters.c', 'pass.c', 'summary_line.c', 'token.c', 'watch.c')
