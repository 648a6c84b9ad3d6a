# Embree has no pkg-config file, and its major version is in every name.
embree_dep = dependency('', required: false)
foreach major : ['4', '3']
  if not embree_dep.found()
    embree = cc.find_library('embree' + major, has_headers: 'embree' + major + '/rtcore.h',
      required: false)
    if embree.found()
      embree_dep = declare_dependency(dependencies: embree,
        link_with: static_library('embree_peer', 'embree.c', 'soup.c', dependencies: tools_dep,
          c_args: '-DEMBREE_MAJOR=' + major, build_by_default: false))
    endif
  endif
endforeach

if get_option('bench').enabled()
  assert(embree_dep.found(), 'The benchmark needs Embree 3 or 4')
  add_languages('cpp', native: false)
  executable('percept-bench',
    'baseline.c', 'bullet.cpp', 'checkpoints.c', 'clients.c',
    'game.c', 'links.c', 'main.c', 'measure.c',
    'remote.c', 'scaling.c', 'scenery.c', 'script.c', 'search.c', 'speed.c', 'surface.c', 'workload.c',
    dependencies: [tools_dep, embree_dep, dependency('bullet', include_type: 'system')])
endif
