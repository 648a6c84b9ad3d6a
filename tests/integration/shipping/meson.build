shipping_python = find_program('/usr/bin/python3', 'python3')
test('layers', shipping_python, args: files('test_layers.py'))
