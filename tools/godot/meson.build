write_resource = executable('write_resource', 'write_resource.c', dependencies: sim_dep,
  build_by_default: false)
