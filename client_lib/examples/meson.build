# MinGW keeps nanosleep in its threads library.
example_needs = [public_dep, math_dep, is_windows ? dependency('threads') : []]
examples = []
foreach name : ['game', 'player', 'turret', 'hound']
  examples += executable(name, name + '.c', dependencies: example_needs)
endforeach
