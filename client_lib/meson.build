public_include = include_directories('include')
library_sources = []
subdir('src/host')
subdir('src/client')
libpercept = both_libraries('percept', library_sources,
  include_directories: public_include, dependencies: [proto_dep, enet_dep],
  gnu_symbol_visibility: 'hidden')
percept_dep = declare_dependency(link_with: libpercept.get_static_lib(),
  include_directories: public_include, dependencies: [proto_dep, enet_dep])
subdir('examples')
