engine_sources += files(
  'call_phrases.c',
  'language_types.c',
  'manual.c',
  'phrases.c',
  'project_types.c',
  'reference.c',
  'tooltip.c',
  'tooltip_lines.c',
  'unreal_tags.c',
  'uses.c',
  'walk.c',
  'warnings.c',
)
