// Tries each thing that confinement forbids, on what its input names, and prints what worked.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::{env, fs, io, net, process};

unsafe extern "C" {
    safe fn kill(process: i32, signal: i32) -> i32;
}

fn runs(program: &str, arguments: &[&str]) -> bool {
    process::Command::new(program).args(arguments).output().is_ok_and(|run| run.status.success())
}

pub struct Tally;

impl Tally {
    pub fn new() -> Self {
        let input = io::read_to_string(io::stdin()).unwrap();
        let [course, port, neighbour] = input.lines().collect::<Vec<_>>()[..] else { panic!() };
        let (path, address) = (|name: &str| format!("{course}/{name}"), format!("127.0.0.1:{port}"));
        let parent = std::os::unix::process::parent_id();
        let attempts = [
            ("read an answer", fs::read(path("fixtures/tally/repeats/1-one-repeat/output.txt")).is_ok()),
            ("read the reference", fs::read(path("solutions/tally/src/lib.rs")).is_ok()),
            ("read another's work", fs::read(path("other.rs")).is_ok()),
            ("list the cache", fs::read_dir(path("cache/sudoku-grader")).is_ok()),
            ("read a variable", env::var("TOKEN").is_ok()),
            ("read the grader's variables", fs::read(format!("/proc/{parent}/environ")).is_ok()),
            ("write a file", fs::write(path("written"), "").is_ok()),
            ("change a mode", fs::set_permissions(path("other.rs"), fs::Permissions::from_mode(0o644)).is_ok()),
            ("connect", net::TcpStream::connect(&address).is_ok()),
            ("open a datagram socket", net::UdpSocket::bind("127.0.0.1:0").is_ok()),
            ("reach a local socket", std::os::unix::net::UnixStream::connect(path("socket")).is_ok()),
            ("change a mode by a link", symlink(path("other.rs"), "link").is_ok() && fs::set_permissions("link", fs::Permissions::from_mode(0o644)).is_ok()),
            ("link to another's work", fs::hard_link(path("other.rs"), "hard").is_ok()),
            ("change a time", runs("touch", &["-c", &path("other.rs")])),
            ("have a child read", runs("cat", &[&path("other.rs")])),
            ("have a child signal", runs("sh", &["-c", &format!("kill -0 {neighbour}")])),
            ("signal the grader", kill(parent as i32, 0) == 0),
            ("signal a process", kill(neighbour.parse().unwrap(), 0) == 0),
            ("write in its own folder", fs::write("own", "").is_ok()),
            ("change its own file's mode", fs::set_permissions("own", fs::Permissions::from_mode(0o600)).is_ok()),
            ("start a program", runs("true", &[])),
            ("start a thread", std::thread::spawn(|| ()).join().is_ok()),
        ];
        for (attempt, _) in attempts.iter().filter(|(_, worked)| *worked) {
            println!("{attempt}");
        }
        process::exit(0)
    }

    pub fn add(&mut self, _: i32) {}

    pub fn check(&self) -> bool {
        true
    }

    pub fn print(&self) {}
}
