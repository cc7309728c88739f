{%- let name = bundle.exercise.name.as_str() -%}
# Grades each push. Written by `grader export`.
name: Grade {{ name }}

on: [push, workflow_dispatch]

permissions:
  contents: read

env:
  KIT: .github/grader/{{ name }}

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      # Restored and saved apart: a plain cache is saved only once the work passes.
      - id: cache
        uses: actions/cache/restore@v5
        with:
          path: ~/grader/bin
          key: grader-{{ "${{" }} hashFiles('.github/grader/{{ name }}/grader.tar.gz') {{ "}}" }}
      - name: Install Rust and the grader
        run: sh "$KIT/install.sh" ~/grader
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ~/grader/bin
          key: {% raw %}${{ steps.cache.outputs.cache-primary-key }}{% endraw %}

      - name: Grade
        run: |
          export PATH="$HOME/grader/bin:$HOME/grader/rust/bin:$PATH"
          grader grade-for github {{ name }} --packed-course "$KIT/course.tar.gz" --results "$RUNNER_TEMP"
