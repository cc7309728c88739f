//! What right programs ordinarily do must work under confinement.

use super::{assert_passes, language_case, one_case, shell_case};
use crate::common::{Scratch, report, tally};

#[test]
fn the_stack_is_as_large_as_the_exercise_says() {
    let course = Scratch::tally();
    let deep = tally::check_first(
        "fn down(n: u32) { if n > 0 { down(n - 1); std::hint::black_box([0u8; 1024]); } } down(12_000);",
    );
    let verdict = || report(&mut course.check(&deep, "--case 1-one-repeat"))["verdict"].take();
    assert_eq!(verdict(), "crashed");
    course.edit(&course.settings(), "output_mib = 1", "stack_mib = 64");
    assert_eq!(verdict(), "passed");
}

#[test]
#[ignore = "needs g++"]
fn sanitizers_timers_and_threads_in_cpp() {
    let settings = "limits = { cpu_seconds = 60 }
        [languages.own]
        files = ['main.cpp']
        build = ['g++', '-fsanitize=address,undefined', '-pthread', '-o', 'main', 'main.cpp']
        run = ['{build}/main']";
    let source = r#"
        #include <csignal>
        #include <cstdio>
        #include <ctime>
        #include <thread>
        #include <unistd.h>
        volatile std::sig_atomic_t rang;
        int main() {
            std::signal(SIGALRM, [](int) { rang = 1; });
            alarm(600);
            if (alarm(0) == 0) return 1;
            timer_t timer;
            itimerspec soon{{}, {0, 1000}};
            if (timer_create(CLOCK_MONOTONIC, nullptr, &timer) || timer_settime(timer, 0, &soon, nullptr)) return 2;
            while (!rang) {}
            try { throw new int; } catch (int*) {}
            std::thread([] { std::puts(std::fopen("notes", "w") ? "ok" : "no file"); }).join();
        }"#;
    assert_passes(&one_case(settings, "ok\n"), "main.cpp", source);
}

#[test]
#[ignore = "needs python3"]
fn what_python_programs_call() {
    let source = "
import asyncio, concurrent.futures, os, random, shutil, signal, sys, tempfile, threading, time, uuid
signal.alarm(600)
signal.setitimer(signal.ITIMER_VIRTUAL, 600)
with tempfile.TemporaryDirectory() as folder:
    open(folder + '/a', 'w').write(str((os.cpu_count(), uuid.uuid4(), time.localtime())))
    shutil.copyfile(folder + '/a', 'b')
    os.replace('b', folder + '/b')
threading.stack_size(64 << 20)
assert concurrent.futures.ThreadPoolExecutor().submit(random.random).result() < 1
print(asyncio.run(asyncio.to_thread(lambda: 'ok')))
";
    assert_passes(
        &language_case("python", "main.py", "ok\n"),
        "main.py",
        source,
    );
}

#[test]
fn copies_links_modes_and_times() {
    let script = "set -e
        mkdir -p $PWD/a; echo ok > a/file; chmod 640 a/file; touch -d @86400 a/file
        cp -p a/file copy; ln a/file hard; ln -s a/file soft; mv copy a/moved
        stat -c '%a %Y' a/moved; cat hard soft
        mkfifo pipe; echo piped > pipe & cat pipe
        echo by name > /dev/stdout; chmod 0 a";
    let course = shell_case("", "640 86400\nok\nok\npiped\nby name\n");
    assert_passes(&course, "main.sh", script);
    course.assert_nothing_is_left();
}

#[test]
fn each_run_has_a_tmp_of_its_own() {
    let course = shell_case("", "made\nkept\ninput.txt\n");
    let name = format!("/tmp/grader-test-{}", std::process::id());
    let script = format!(
        "set -e; mkdir {name}; echo made > {name}/file; cat {name}/file
        file=$(mktemp); echo kept > $file; cat $file; ls"
    );
    assert_passes(&course, "main.sh", &script);
    assert!(!std::path::Path::new(&name).exists());
    course.assert_nothing_is_left();
}

#[test]
fn rust_copies_a_file() {
    let source = r#"fn main() {
        std::fs::write("poem.txt", "Roses are red.\n").unwrap();
        std::fs::copy("poem.txt", "copy.txt").unwrap();
        print!("{}", std::fs::read_to_string("copy.txt").unwrap());
    }"#;
    let course = language_case("rust", "main.rs", "Roses are red.\n");
    assert_passes(&course, "main.rs", source);
}

#[test]
#[ignore = "needs python3"]
fn python_copies_starts_processes_and_reads_public_data() {
    let source = "
import mimetypes, multiprocessing, shutil, subprocess
if __name__ == '__main__':
    open('poem.txt', 'w').write('pear\\napple\\n')
    shutil.copy('poem.txt', 'copy.txt')
    shutil.copy2('copy.txt', 'again.txt')
    print(subprocess.run(['sort', 'again.txt'], capture_output=True, text=True).stdout.split())
    with multiprocessing.Pool(2) as pool:
        print(sum(pool.map(abs, [-1, 2, -3])))
    with multiprocessing.Manager() as manager:
        print(manager.list([4]).pop())
    print(mimetypes.guess_type('page.html')[0])
";
    let course = language_case("python", "main.py", "['apple', 'pear']\n6\n4\ntext/html\n");
    assert_passes(&course, "main.py", source);
}

#[test]
#[ignore = "needs gcc"]
fn c_has_tmpfile_fork_and_the_usual_descriptors() {
    let source = r#"
        #include <stdio.h>
        #include <sys/wait.h>
        #include <unistd.h>
        int main(void) {
            FILE *scratch = tmpfile();
            if (fork() == 0) return fprintf(scratch, "42") != 2;
            int number;
            wait(NULL);
            rewind(scratch);
            if (fscanf(scratch, "%d", &number) == 1) printf("%d in %d\n", number, fileno(scratch));
        }"#;
    assert_passes(&language_case("c", "main.c", "42 in 3\n"), "main.c", source);
}

#[test]
#[ignore = "needs gcc"]
fn a_stack_of_8_mib_is_not_taken_for_the_default() {
    let source = r#"
        #include <stdio.h>
        long down(long n) { volatile char frame[1000] = {0}; return n ? down(n - 1) + frame[0] : 0; }
        int main(void) { printf("%ld\n", down(30000)); }"#;
    let course = language_case("c", "main.c", "0\n");
    assert_passes(&course, "main.c", source);
    course.edit(&course.settings(), "= 60", "= 60, stack_mib = 8");
    let report = report(&mut course.check_file("main.c", source, ""));
    assert_eq!(report["verdict"], "crashed");
}

#[test]
#[ignore = "needs gcc and make"]
fn make_builds_a_shell_that_runs_a_pipeline() {
    let language = "[languages.c-make]\nfiles = ['shell.c', 'Makefile']\nbuild = ['make']\nrun = ['{build}/shell']";
    let course = one_case(language, "");
    course.case(
        "all/one",
        "seq 12 | grep 1 | sort -r\necho done\n",
        "12\n11\n10\n1\ndone\n",
    );
    course.write("work/Makefile", "shell: shell.c\n\tgcc -o shell shell.c\n");
    course.write("work/shell.c", include_str!("shell.c"));
    let report = course.report("check --submission work");
    assert_eq!(report["verdict"], "passed", "{report:#}");
}
