net_tests = executable(
  'test-net',
  'bad_input.c',
  'match.c',
  'players.c',
  'prediction.c',
  'views.c',
  'visible.c',
  c_args: '-DSAMPLE_FOLDER="@0@"'.format(meson.project_source_root()),
  link_whole: api_runner,
  link_with: duellist,
  dependencies: [onhit_net_dep, c_test_dependencies],
)
test('net', net_tests, suite: 'c', timeout: 600)
