{%- let name = bundle.exercise.name.as_str() -%}
# Grades each push. Written by `grader export`.
grade-{{ name }}:
  image: rust:{{ bundle.rust }}
  timeout: 15 minutes
  variables:
    KIT: .gitlab/grader/{{ name }}
  cache:
    key:
      files:
        - .gitlab/grader/{{ name }}/grader.tar.gz
    paths:
      - .grader/tools/bin
    when: always
  script:
    - sh "$KIT/install.sh" .grader/tools
    - export PATH="$PWD/.grader/tools/bin:$PWD/.grader/tools/rust/bin:$PATH"
    - grader grade-for gitlab {{ name }} --packed-course "$KIT/course.tar.gz" --results grade
  artifacts:
    when: always
    paths:
      - grade/report.html
    reports:
      junit: grade/junit.xml
