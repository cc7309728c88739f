//! Built once, where src/main.rs is built again with each submission.

pub enum Command {
    Add(i32),
    Check,
    Print,
}

/// Echoes each line of the input, and has `obey` do what it says.
pub fn run(obey: &mut dyn FnMut(Command)) {
    for (line, number) in std::io::stdin().lines().zip(1..) {
        let line = line.unwrap();
        println!("> {line}");
        if let Some(digit) = line.strip_prefix("add ") {
            obey(Command::Add(digit.parse().unwrap()));
        } else if line == "check" {
            obey(Command::Check);
        } else if line == "print" {
            obey(Command::Print);
        } else {
            eprintln!("line {number}: unknown command {line:?}");
            std::process::exit(2);
        }
    }
}
