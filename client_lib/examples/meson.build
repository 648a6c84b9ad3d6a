examples = []
foreach name : ['game', 'player', 'turret', 'hound']
  examples += executable(name, name + '.c', dependencies: [public_dep, math_dep])
endforeach
