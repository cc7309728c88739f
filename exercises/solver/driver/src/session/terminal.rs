//! Connects a session to the keyboard and the screen.

use std::io::{self, BufRead, IsTerminal, Write};
use std::process::{Command, ExitCode, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, iter, thread};

use super::{Screen, Session};
use crate::Solver;
use crate::arguments::Arguments;

/// Lines that follow each other within this time were pasted, not typed.
const PASTE_GAP: Duration = Duration::from_millis(30);

/// Gives the prompt, after reading the file if there is one, until the person leaves.
pub fn run(solver: &Solver, arguments: &Arguments) -> ExitCode {
    exercise_support::stop_quietly_when_output_closes();
    let mut print = |text: &str| print!("{text}");
    let mut session = Session::new(solver, &arguments.options, screen(), &mut print);
    session.start(arguments.file.as_deref());
    if arguments.wants_hint && session.current.is_some() {
        session.enter(&["HINT".to_owned()]);
    }

    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        // Not through `Input`, whose look for a byte-order mark would swallow a first Ctrl-D.
        let mut lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
    });
    while let Some(prompt) = session.prompt() {
        print!("{prompt}");
        let _ = io::stdout().flush();
        let Ok(first) = lines.recv() else {
            println!();
            break;
        };
        let rest = iter::from_fn(|| lines.recv_timeout(PASTE_GAP).ok());
        let together: Vec<String> = iter::once(first).chain(rest).collect();
        session.resize(screen());
        session.enter(&together);
    }
    ExitCode::SUCCESS
}

fn screen() -> Screen {
    let usual = Screen::default();
    let (lines, columns) = size().unwrap_or((usual.lines, usual.columns));
    let is_plain = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || env::var_os("TERM").is_none_or(|term| term == "dumb");
    Screen {
        lines,
        columns,
        has_colour: !is_plain && io::stdout().is_terminal(),
    }
}

/// The lines and columns of the terminal. The standard library has no call for them.
fn size() -> Option<(usize, usize)> {
    let mut stty = Command::new("stty");
    let answer = stty.arg("size").stdin(Stdio::inherit()).output().ok()?;
    let answer = String::from_utf8(answer.stdout).ok()?;
    let (lines, columns) = answer.trim().split_once(' ')?;
    let number = |text: &str| text.parse().ok().filter(|&number| number > 0);
    Some((number(lines)?, number(columns)?))
}
