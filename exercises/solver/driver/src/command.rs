//! Understands one line of a script.

use crate::Options;

/// Names are in upper case, and numbers as they were typed.
pub enum Command {
    Matrix(String),
    Mat(Mat),
    Sudoku(String, Options),
}

pub enum Mat {
    Save(String),
    Copy {
        to: String,
        from: String,
    },
    Set {
        name: String,
        row: usize,
        column: usize,
        digit: usize,
    },
}

/// The first word of a line, in upper case.
pub fn keyword(text: &str) -> String {
    let word = text.split_whitespace().next();
    word.unwrap_or_default().to_uppercase()
}

pub fn is_command(text: &str) -> bool {
    matches!(keyword(text).as_str(), "MATRIX" | "MAT" | "SUDOKU")
}

/// A line in upper case, with single spaces.
pub fn tidy(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ").to_uppercase()
}

/// A tidy line. A `SUDOKU` command gains those of the `defaults` that it does not give itself.
pub fn with_defaults(text: &str, defaults: &[String]) -> String {
    let mut text = tidy(text);
    if keyword(&text) != "SUDOKU" {
        return text;
    }
    for option in defaults {
        let (key, _) = option.split_once('=').unwrap_or_default();
        match text.split_once('/') {
            Some((_, own)) if own.contains(key) => {}
            Some(_) => text = format!("{text} {option}"),
            None => text = format!("{text} / {option}"),
        }
    }
    text
}

pub fn parse(text: &str) -> Result<Command, String> {
    let text = tidy(text);
    let (keyword, rest) = text.split_once(' ').unwrap_or((&text, ""));
    let (subject, after_slash) = rest.split_once('/').unwrap_or((rest, ""));
    match keyword {
        "MATRIX" => match name(subject) {
            Some(name) if after_slash == "//" => Ok(Command::Matrix(name)),
            _ => Err("write MATRIX name ///, with the rows on the lines below".to_owned()),
        },
        "MAT" => parse_mat(subject).map(Command::Mat),
        "SUDOKU" => match name(subject) {
            Some(name) => Ok(Command::Sudoku(name, parse_options(after_slash)?)),
            None => Err("write SUDOKU name, or SUDOKU name / OPTIONS".to_owned()),
        },
        _ => Err(format!(
            "unknown command {keyword:?}; the commands are MATRIX, MAT and SUDOKU, \
             and a title or a comment starts with #"
        )),
    }
}

fn parse_mat(text: &str) -> Result<Mat, String> {
    let usage = || "write MAT SAVE A, MAT B=A or MAT A(row,column)=digit".to_owned();
    let name = |text| name(text).ok_or_else(usage);
    let Some((target, value)) = text.split_once('=') else {
        let saved = text.strip_prefix("SAVE ").ok_or_else(usage)?;
        return Ok(Mat::Save(name(saved)?));
    };
    let Some((grid, cell)) = target.split_once('(') else {
        let (to, from) = (name(target)?, name(value)?);
        return Ok(Mat::Copy { to, from });
    };
    let cell = cell.trim().strip_suffix(')').ok_or_else(usage)?;
    let (row, column) = cell.split_once(',').ok_or_else(usage)?;
    Ok(Mat::Set {
        name: name(grid)?,
        row: number(row, "the row")?,
        column: number(column, "the column")?,
        digit: number(value, "the digit")?,
    })
}

pub fn parse_options(text: &str) -> Result<Options, String> {
    let text = text.replace(" =", "=").replace("= ", "=");
    let mut options = Options::default();
    let mut seen = Vec::new();
    for option in text.split([' ', ',']).filter(|word| !word.is_empty()) {
        let (key, value) = option.split_once('=').unwrap_or((option, ""));
        match (key, value) {
            _ if seen.contains(&key) => return Err(format!("{key} is given twice")),
            ("GUESS", "0" | "1") => options.may_guess = value == "1",
            ("GUESS", _) => return Err(format!("GUESS must be 0 or 1, not {value:?}")),
            ("STEPS", _) => options.max_steps = Some(number(value, key)?),
            ("RESULTS", _) => options.trace = number(value, key)? >= 100,
            _ => {
                return Err(format!(
                    "unknown option {key:?}; the options are GUESS, STEPS and RESULTS"
                ));
            }
        }
        seen.push(key);
    }
    Ok(options)
}

fn name(text: &str) -> Option<String> {
    let name = text.trim();
    let is_name = !name.is_empty() && !name.contains([' ', '=', '(', ')', ',']);
    is_name.then(|| name.to_owned())
}

pub fn number(text: &str, what: &str) -> Result<usize, String> {
    let text = text.trim();
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!(
            "{what} must be a whole number without a sign, not {text:?}"
        ));
    }
    text.parse()
        .map_err(|_| format!("{text} is too large for {what}"))
}
