# Written by `grader export`.
title: {{ self::quoted(bundle.exercise.title) }}
max_points: {{ bundle.points }}
view_type: access.types.stdasync.acceptFiles
files:
{%- for file in self::uploads(bundle) %}
  - field: file{{ loop.index }}
    name: {{ self::quoted(file) }}
    required: {{ bundle.exercise.languages.len() == 1 }}
{%- endfor %}
{%- if bundle.exercise.languages.len() > 1 %}
required_number_of_files: 1
{%- endif %}
container:
  image: {{ self::quoted(image) }}
  # Paths from the root of the A+ course. Submissions may be able to read /exercise.
  mount: {{ self::quoted(format!("{}exercise", self.place)) }}
  mounts:
    {{ self::quoted(format!("{}private", self.place)) }}: /private/course
  # Through sh, since a file from Windows has no run bit.
  cmd: sh /exercise/run.sh
