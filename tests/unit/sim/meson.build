test('sim', executable('test_sim', 'match.c', 'stage.c', 'test_beliefs.c',
    'test_causes.c', 'test_crowds.c', 'test_new_sense.c',
    'test_properties.c', 'test_refusals.c', 'test_senses.c', 'test_throng.c',
    'test_hidden_path.c', 'test_stealth.c', 'test_validate.c', 'tremor.c',
    '../geometry/fixtures.c', dependencies: test_dep),
  env: test_env, timeout: 600)
