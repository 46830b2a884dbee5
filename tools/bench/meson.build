bench_sources = files(
  'baselines.c',
  'core.c',
  'crowds.c',
  'game.c',
  'main.c',
  'net.c',
  'scale.c',
  'support.c',
  'verbs.c',
)

# The tests of multiplayer play with it too.
duellist = static_library('duellist', 'duellist.c', c_args: '-fno-lto', include_directories: public_headers)

# Without link-time optimisation, so that it pays for each call as a game would.
bench_arguments = ['-fno-lto', '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())]
