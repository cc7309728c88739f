//! The command line, and the program in a pseudo-terminal.

use assert_cmd::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_solver-solution");
const SMALL: &str = "0030\n0400\n0002\n0210\n";

fn printed(arguments: &[&str], input: &str) -> String {
    let mut program = Command::new(PROGRAM);
    let run = program
        .args(arguments)
        .write_stdin(input)
        .assert()
        .success();
    String::from_utf8_lossy(&run.get_output().stdout).into_owned()
}

/// A file with `SMALL` in it, for one test.
fn saved(name: &str) -> String {
    let file = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&file, SMALL).unwrap();
    file
}

#[test]
fn help_is_not_taken_for_a_file() {
    let help = printed(&["--help"], "");
    assert!(
        help.starts_with("Usage: solver-solution [-i] [hint] [FILE]"),
        "{help}"
    );
    assert!(help.lines().all(|line| line.len() <= 80), "{help}");
}

#[test]
fn options_on_the_command_line_go_to_each_puzzle() {
    let output = printed(&[&saved("steps=1.txt"), "steps=1", "GUESS=0"], "");
    assert!(
        output.starts_with("> SUDOKU PUZZLE1 / STEPS=1 GUESS=0\nPartial"),
        "{output}"
    );
    assert!(
        output.ends_with("0 1 3 0\n0 4 0 0\n0 0 0 2\n0 2 1 0\n"),
        "{output}"
    );
}

#[test]
fn solve_and_hint_are_not_taken_for_files() {
    let file = saved("words.txt");
    assert!(printed(&["solve", &file], "").starts_with("> SUDOKU PUZZLE1\nSolution"));
    let hint = printed(&["hint", &file], "");
    assert!(
        hint.contains("(1,2)=1  no other digit fits there"),
        "{hint}"
    );
    assert!(hint.contains("Partial Solution: 10 empty cells."), "{hint}");
}

#[test]
fn a_command_keeps_its_own_options() {
    let script = format!("MATRIX A ///\n{SMALL}SUDOKU A / STEPS=0");
    let output = printed(&["/", "STEPS=1", "RESULTS=100"], &script);
    assert!(
        output.starts_with("> SUDOKU A / STEPS=0 RESULTS=100\n"),
        "{output}"
    );
    assert!(output.contains("12  :1   |"), "{output}");
}

#[test]
fn bad_arguments_are_refused_at_once() {
    for (argument, cause) in [
        (
            "STEP=1",
            "unknown option \"STEP\"; the options are GUESS, STEPS and RESULTS",
        ),
        ("--steps=1", "there is no option --steps=1; try --help"),
    ] {
        let run = Command::new(PROGRAM).arg(argument).assert();
        run.code(2).stdout("").stderr(format!("error: {cause}\n"));
    }
}

#[cfg(target_os = "linux")]
mod terminal {
    use std::fs::File;
    use std::io::{Read, Write};
    use std::process::Command;

    use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
    use rustix::termios::{Winsize, tcsetwinsize};

    use super::{PROGRAM, SMALL, saved};

    /// All that a terminal of 80 columns shows when `keys` are typed ahead, up to a clean exit.
    fn shown(arguments: &[&str], lines: u16, keys: &str) -> String {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let mut keyboard = File::from(openpt(flags).unwrap());
        unlockpt(&keyboard).unwrap();
        let terminal = File::from(ioctl_tiocgptpeer(&keyboard, flags).unwrap());
        let size = Winsize {
            ws_row: lines,
            ws_col: 80,
            ws_xpixel: 0,
            ws_ypixel: 0,
        };
        tcsetwinsize(&terminal, size).unwrap();
        keyboard.write_all(keys.as_bytes()).unwrap();
        let mut program = Command::new(PROGRAM)
            .args(arguments)
            .env("TERM", "xterm")
            .env_remove("NO_COLOR")
            .stdin(terminal.try_clone().unwrap())
            .stdout(terminal)
            .spawn()
            .unwrap();
        let mut screen = Vec::new();
        // A terminal that its program has left gives an error, not an end of file.
        keyboard.read_to_end(&mut screen).unwrap_err();
        assert!(program.wait().unwrap().success());
        String::from_utf8(screen).unwrap()
    }

    #[test]
    fn a_pasted_grid_outlives_a_typing_error() {
        let keys = format!("{SMALL}SUDOKU / STEP=1\nSUDOKU / STEPS=1\nhelp\nquit\n");
        let screen = shown(&[], 24, &keys);
        let mut rest = screen.as_str();
        for part in [
            "sudoku> ",
            "PUZZLE1 has 11 empty cells.",
            "error: unknown option \"STEP\"",
            "┐  (1,2)=1  no other digit fits there",
            "1 │ . \x1b[1;32m 1*\x1b[0m│ 3  . │",
            "  CANDIDATES ",
        ] {
            rest = rest
                .split_once(part)
                .unwrap_or_else(|| panic!("no {part:?} in\n{screen}"))
                .1;
        }
    }

    #[test]
    fn a_file_gets_the_prompt_only_when_asked() {
        let file = saved("terminal.txt");
        assert!(shown(&[&file], 24, "").starts_with("> SUDOKU PUZZLE1\r\nSolution: "));
        let control_d = "\x04";
        let short = shown(&["-i", &file], 6, control_d);
        assert!(
            short.contains("├─1──2─┼─3──4─┤") && !short.contains('┌'),
            "{short}"
        );
        assert!(short.ends_with("sudoku> \r\n"), "{short}");
    }
}
