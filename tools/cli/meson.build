command_sources = files(
  'check.c',
  'event_json.c',
  'files.c',
  'junit.c',
  'log_json.c',
  'log_text.c',
  'main.c',
  'options.c',
  'output.c',
  'project.c',
  'real_time.c',
  'reloader.c',
  'replay.c',
  'run.c',
  'scenario_loader.c',
  'serve.c',
  'test.c',
  'units.c',
  'watch.c',
)

command_dependencies = [
  onhit_net_objects_dep,
  dependency('jansson'),
  dependency('libuv'),
  dependency('libxxhash'),
  libm,
]

subdir('designer')
