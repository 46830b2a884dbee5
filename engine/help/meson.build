engine_sources += files(
  'language_types.c',
  'manual.c',
  'project_types.c',
  'reference.c',
  'unreal_tags.c',
)
