tools_sources += files('lines.c', 'printer.c')
