test('import', executable('test_import', 'test_cooked.c', 'test_gltf.c', 'test_obj.c',
  'test_polygon.c', 'test_rays.c', 'test_upload.c', 'checks.c', dependencies: support_dep),
  env: test_env, timeout: 300)
