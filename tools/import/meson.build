tools_sources += files('advice.c', 'cook.c', 'import.c', 'importer.c', 'info.c', 'los.c', 'mtl.c',
  'number.c', 'obj.c', 'polygon.c', 'progress.c', 'rays.c', 'survey.c', 'text_file.c',
  'gltf/accessor.c', 'gltf/buffers.c', 'gltf/document.c', 'gltf/extensions.c', 'gltf/gltf.c',
  'gltf/meshes.c', 'gltf/nodes.c', 'gltf/values.c')
tools_needs += cc.find_library('meshoptimizer', has_headers: 'meshoptimizer.h')

assimp_dep = dependency('assimp', required: get_option('assimp'), include_type: 'system')
tools_sources += files(assimp_dep.found() ? ['assimp.c', 'assimp_input.c'] : 'assimp_absent.c')
tools_needs += assimp_dep
