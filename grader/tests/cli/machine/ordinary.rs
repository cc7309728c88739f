//! What right programs ordinarily do must work under confinement.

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

/// An exercise in which `source`, saved as `file`, must print "ok" under these `commands`.
fn assert_passes(file: &str, commands: &str, source: &str) {
    let settings = format!(
        "title = 'Ordinary'\nlimits = {{ cpu_seconds = 60 }}\n[languages.own]\nfiles = ['{file}']\n\
        {commands}\n[[groups]]\nname = 'all'\npoints = 100\n"
    );
    let course = Scratch::exercise("ordinary", &settings);
    course.case("all/one", "", "ok\n").starter(file, "");
    let report = report(&mut course.check_file(file, source, ""));
    assert_eq!(report["verdict"], "passed", "{report:#}");
}

#[test]
#[ignore = "needs g++"]
fn sanitizers_timers_and_threads_in_cpp() {
    let commands =
        "build = ['g++', '-fsanitize=address,undefined', '-pthread', '-o', 'main', 'main.cpp']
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
    assert_passes("main.cpp", commands, source);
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
    assert_passes("main.py", "run = ['python3', '{build}/main.py']", source);
}
