test('base', executable('test_base', 'test_archive.c', 'test_base.c', 'test_memory.c', 'test_text_formats.c',
  dependencies: support_dep), env: test_env)
