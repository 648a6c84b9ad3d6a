tools_include = include_directories('.')
tools_sources = files(is_windows ? 'cli/child_process_windows.c' : 'cli/child_process_posix.c')
tools_needs = [server_dep, percept_dep]
subdir('cli')
subdir('import')
subdir('bake')
subdir('scenario')
subdir('coverage')
subdir('replay')
subdir('spectate')
subdir('viewer')
tools_lib = static_library('tools', tools_sources, include_directories: tools_include,
  dependencies: tools_needs)
tools_dep = declare_dependency(link_with: tools_lib, include_directories: tools_include,
  dependencies: tools_needs)
percept = executable('percept', 'cli/main.c', program_sources, dependencies: tools_dep,
  install: true)
subdir('bench')
