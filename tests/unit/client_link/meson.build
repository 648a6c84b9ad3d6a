test('client_link', executable('test_client_link', 'test_delivery.c', 'test_packets.c',
  'test_grant_table.c', dependencies: test_dep), env: test_env, timeout: 300)
