//! The script form: a command a line.

use exercise_support::{BadInput, Line};

use crate::Step;

const COMMANDS: [&str; 6] = ["set", "row", "check", "print", "new", "swap"];

/// Whether a file that starts with `word` is a script.
pub fn opens(word: &str) -> bool {
    word.starts_with('#') || COMMANDS.iter().any(|name| word.eq_ignore_ascii_case(name))
}

/// Echoes and performs the command on `line`, once all of it has been understood.
pub fn read_line(line: &Line, perform: &mut dyn FnMut(Step)) -> Result<(), BadInput> {
    let (word, rest) = split_word(line.text.trim());
    if word.is_empty() || word.starts_with('#') {
        return Ok(());
    }
    let (echo, steps) = parse(word, rest).map_err(|cause| line.error(cause))?;
    perform(Step::Say(&format!("> {echo}")));
    steps.into_iter().for_each(perform);
    Ok(())
}

/// A command's tidy form, and its steps.
fn parse(word: &str, rest: &str) -> Result<(String, Vec<Step<'static>>), String> {
    let command = word.to_ascii_lowercase();
    let step = match command.as_str() {
        "set" => return parse_set(rest),
        "row" => return parse_row(rest),
        "check" => Step::Check,
        "print" => Step::Print,
        "new" => Step::New,
        "swap" => Step::Swap,
        _ => {
            let known = COMMANDS.join(", ");
            return Err(format!(
                "unknown command {word:?}; the commands are {known}"
            ));
        }
    };
    if !rest.is_empty() {
        return Err(format!("`{command}` stands alone, but {rest:?} follows"));
    }
    Ok((command, vec![step]))
}

fn parse_set(arguments: &str) -> Result<(String, Vec<Step<'static>>), String> {
    let (i, rest) = split_word(arguments);
    let (j, rest) = split_word(rest);
    if rest.is_empty() {
        return Err("`set` takes a row, a column and a character, as in set 0 8 ' '".to_owned());
    }
    let (i, j) = (index(i, "row")?, index(j, "column")?);
    let characters: Vec<char> = rest.chars().collect();
    let ([c] | ['\'', c, '\'']) = characters[..] else {
        return Err(format!(
            "{rest:?} is not one character, bare or in single quotes"
        ));
    };
    let quote = if c.is_whitespace() { "'" } else { "" };
    let echo = format!("set {i} {j} {quote}{c}{quote}");
    Ok((echo, vec![Step::Set(i, j, c)]))
}

fn parse_row(arguments: &str) -> Result<(String, Vec<Step<'static>>), String> {
    let (i, rest) = split_word(arguments);
    let (characters, extra) = split_word(rest);
    if characters.is_empty() || !extra.is_empty() {
        return Err("`row` takes a row and one word, as in row 0 53..7....".to_owned());
    }
    let i = index(i, "row")?;
    let steps = (0..i32::MAX)
        .zip(characters.chars())
        .filter(|&(_, c)| c != '.')
        .map(|(k, c)| Step::Set(i, k, c));
    Ok((format!("row {i} {characters}"), steps.collect()))
}

fn index(word: &str, what: &str) -> Result<i32, String> {
    word.parse()
        .map_err(|_| format!("the {what} {word:?} is not a whole number that fits an i32"))
}

/// The first word of `text`, and what follows the white space after it.
fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}
