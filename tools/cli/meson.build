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
  'replay.c',
  'run.c',
  'test.c',
  'watch.c',
)

command_dependencies = [onhit_objects_dep, dependency('jansson'), dependency('libuv'), libm]

subdir('designer')
