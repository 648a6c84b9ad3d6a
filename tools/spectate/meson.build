tools_sources += files('directory.c', 'meters.c', 'pass.c', 'summary_line.c', 
  'token.c', 'watch.c')
