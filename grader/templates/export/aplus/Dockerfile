# Written by `grader export`. The image holds Rust and the grader, and nothing of the course.
ARG BASE_TAG=latest
FROM apluslms/grading-base:$BASE_TAG

COPY install.sh grader.tar.gz /tmp/install/
RUN sh /tmp/install/install.sh /opt/grader \
 && rm -rf /tmp/install /var/lib/apt/lists/* \
 && mkdir -m 700 /private
