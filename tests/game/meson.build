# The scenarios in this folder run with the others, under `onhit test`.
is_quick = get_option('b_sanitize') == 'none' and get_option('optimization') != '0'

game = executable(
  'test-game',
  'encounters.c',
  'host.c',
  'main.c',
  'soak.c',
  c_args: [
    '-DGAME_FOLDER="@0@"'.format(meson.project_source_root()),
    '-DSEEDS=@0@'.format(is_quick ? 100 : 2),
    '-DSOAK_SECONDS=@0@'.format(is_quick ? 600 : 120),
  ],
  dependencies: [onhit_dep, dependency('check'), dependency('libxxhash'), libm],
)
test('encounters', game, suite: 'game', timeout: 600)
test('names', find_program('python3'), args: files('names.py'), suite: 'game')
