tools_sources += files('bake.c', 'flags.c', 'placed.c')

# Debian's Recast has no pkg-config file.
has_recast = false
if add_languages('cpp', native: false, required: get_option('recast'))
  recast_dep = meson.get_compiler('cpp').find_library('Recast',
    has_headers: 'recastnavigation/Recast.h', required: get_option('recast'))
  has_recast = recast_dep.found()
endif
if has_recast
  tools_needs += declare_dependency(dependencies: recast_dep,
    link_with: static_library('recast_shim', 'recast.cpp', include_directories: tools_include,
      override_options: ['cpp_std=c++14'], dependencies: recast_dep))
else
  tools_sources += files('recast_absent.c')
endif
