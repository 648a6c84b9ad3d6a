gd_dep = dependency('gdlib', required: get_option('gd'), include_type: 'system')
tools_sources += files('command.c', 'json.c', 'measure.c', 'places.c',
  gd_dep.found() ? 'picture.c' : 'picture_absent.c')
tools_needs += gd_dep
