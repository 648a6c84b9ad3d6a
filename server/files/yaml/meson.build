server_sources += files(
  'definitions.c', 'document.c', 'items.c', 'keys.c', 'node.c', 'path.c', 'value.c',
  'whitespace.c')
