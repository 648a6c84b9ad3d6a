page = files(
  'page/index.html', 'page/style.css', 'page/icon.svg',
  'page/actors.js', 'page/address.js', 'page/api.js', 'page/backdrop.js', 'page/camera.js',
  'page/detections.js', 'page/dom.js', 'page/evidence.js', 'page/explanation.js', 'page/finder.js',
  'page/ground.js', 'page/history.js', 'page/keys.js', 'page/liveness.js', 'page/main.js',
  'page/map.js', 'page/meshes.js', 'page/meters.js', 'page/palette.js', 'page/pen.js',
  'page/plan.js', 'page/plot.js', 'page/scenery.js', 'page/selection.js', 'page/shapes.js',
  'page/stimuli.js', 'page/timeline.js', 'page/world.js')

tools_sources += files('chronicle.c', 'file_source.c', 'live_source.c', 'site.c', 'view.c')
tools_sources += custom_target('viewer_assets', input: page, output: 'assets.c',
  command: [find_program('embed.py'), '@OUTPUT@', '@INPUT@'])
