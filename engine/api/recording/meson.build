engine_sources += files(
  'answers.c',
  'inputs.c',
  'loading.c',
  'lua_text.c',
  'recorder.c',
  'replay.c',
  'scenario.c',
  'tape.c',
  'values.c',
)
