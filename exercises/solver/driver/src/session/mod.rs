//! The prompt, where a person solves a puzzle a step at a time. No error ends it.

mod draft;
mod draw;
mod explain;
mod request;
mod terminal;

use std::fs::File;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use exercise_support::Input;

use crate::command::{self, Command, Mat};
use crate::file::{self, Item};
use crate::grids::{self, Grids};
use crate::{Grid, Print, Solver, pasted, rows};
use draft::Draft;
use draw::Marks;
pub use draw::Screen;
use request::Request;
pub(crate) use terminal::run;

const PROMPT: &str = "sudoku> ";
const HINT: &str = "HINT places a digit, SOLVE solves it, and HELP lists the rest.";

pub struct Session<'a> {
    solver: &'a Solver,
    /// The options from the command line.
    defaults: &'a [String],
    screen: Screen,
    print: Print<'a>,
    grids: Grids,
    /// The name of the grid that was drawn last. A command that names none means this one.
    current: Option<String>,
    history: Vec<Change>,
    draft: Option<Draft>,
    /// Whether the latest lines came together.
    is_pasting: bool,
    is_over: bool,
}

/// What `UNDO` puts back.
struct Change {
    name: String,
    grid: Option<Grid>,
    current: Option<String>,
}

impl<'a> Session<'a> {
    pub fn new(
        solver: &'a Solver,
        defaults: &'a [String],
        screen: Screen,
        print: Print<'a>,
    ) -> Self {
        Self {
            solver,
            defaults,
            screen,
            print,
            grids: Grids::default(),
            current: None,
            history: Vec::new(),
            draft: None,
            is_pasting: false,
            is_over: false,
        }
    }

    /// Reads `file`, or else says how to begin.
    pub fn start(&mut self, file: Option<&Path>) {
        match file {
            Some(file) => self.attempt(|session| session.load(file)),
            None => self.say(
                "Paste or type a puzzle, with 0 or . for an empty cell. HELP lists the commands.",
            ),
        }
    }

    pub fn resize(&mut self, screen: Screen) {
        self.screen = screen;
    }

    /// What to show before the next line, or `None` after `QUIT`.
    pub fn prompt(&self) -> Option<String> {
        let prompt = match &self.draft {
            // The last row of a paste often lacks its line end, and is on the screen already.
            Some(draft) if self.is_pasting && draft.is_short() => String::new(),
            Some(draft) => format!("row {}> ", draft.next_row()),
            None => PROMPT.to_owned(),
        };
        (!self.is_over).then_some(prompt)
    }

    /// Acts on one typed line, or on all the lines of a paste.
    pub fn enter(&mut self, lines: &[String]) {
        self.is_pasting = lines.len() > 1;
        let mut lines = lines.to_vec();
        pasted::tidy(&mut lines.iter_mut().collect::<Vec<_>>());
        let lines = lines.iter().map(String::as_str);
        let lines: Vec<&str> = lines.filter(|line| !rows::is_passed_over(line)).collect();
        let first_row = lines.iter().position(|line| rows::resembles_row(line));
        let last_row = lines.iter().rposition(|line| rows::resembles_row(line));
        let mut has_all_rows = false;
        let mut others = Vec::new();
        for (k, &line) in lines.iter().enumerate() {
            if self.is_over {
                break;
            } else if !rows::resembles_row(line) {
                let is_above = |row: Option<usize>| row.is_some_and(|row| k < row);
                others.extend(self.take_words(line, is_above(first_row), is_above(last_row)));
            } else if has_all_rows && self.draft.is_some() {
                // It is not the mistyped row, which nobody has been asked for yet.
                others.push(line);
            } else if self.draft.is_some() || !pasted::heads_a_grid(line, &lines[k + 1..]) {
                let was_short = self.draft.as_ref().is_none_or(Draft::is_short);
                self.attempt(|session| session.take_row(line));
                has_all_rows = was_short && self.draft.as_ref().is_some_and(|own| !own.is_short());
            }
        }
        // One message covers all the bad lines, so that the puzzle stays on the screen.
        if let Some(first) = others.first() {
            let lines = explain::count(others.len(), "line that is", "lines that are");
            self.say(&format!(
                "error: passed over {lines} no row or command, from {first:?} on"
            ));
        }
        self.draft.take_if(|draft| draft.is_blank());
    }

    /// Acts on a line that does not look like a row. Returns it if it is no title or command either.
    fn take_words<'b>(
        &mut self,
        line: &'b str,
        is_at_top: bool,
        has_rows_below: bool,
    ) -> Option<&'b str> {
        // The bottom of a pasted frame may have waited, without a line end, for this line.
        let line = line.trim_start_matches(rows::is_frame);
        // While a grid is being typed, a command must be told from a mistyped row.
        let current = self
            .draft
            .as_ref()
            .map(|_| "DRAFT")
            .or(self.current.as_deref());
        // "Sudoku" at the top of a paste is about the new grid, and must not solve the old one.
        let request = request::parse(line, current.filter(|_| !is_at_top), self.defaults);
        let is_like_command = line.contains('=') || command::is_command(line);
        match request {
            Err(_) if self.draft.is_some() => self.attempt(|session| session.take_row(line)),
            _ if has_rows_below && self.is_title(line, &request) => {}
            Err(_) if self.is_pasting && !is_like_command => return Some(line),
            _ if self.current.is_none()
                && !self.is_pasting
                && self.is_lone_title(line, &request) =>
            {
                self.say("If that is a title, go on with the rows. HELP lists the commands.");
            }
            _ => {
                if self.is_pasting && !has_rows_below {
                    (self.print)(&format!("{PROMPT}{line}\n"));
                }
                self.attempt(|session| session.perform(request?));
            }
        }
        None
    }

    /// Whether a line that is pasted above a grid is no command, though it may be "Sudoku 7".
    fn is_title(&self, line: &str, request: &Result<Request, String>) -> bool {
        let is_command = match request {
            Ok(Request::Command(Command::Sudoku(name, _)) | Request::Show(name)) => {
                self.grids.find(name).is_ok()
            }
            request => request.is_ok(),
        };
        let is_mistyped =
            line.contains('=') && (command::is_command(line) || line.starts_with('('));
        !is_command && !is_mistyped
    }

    /// The same for a line that comes alone, before any grid.
    fn is_lone_title(&self, line: &str, request: &Result<Request, String>) -> bool {
        let needs_a_grid = matches!(request, Err(cause) if cause == request::NO_GRID);
        let is_about_a_file = matches!(&*command::keyword(line), "LOAD" | "MATRIX" | "MAT");
        self.draft.is_none() && self.is_title(line, request) && !needs_a_grid && !is_about_a_file
    }

    /// Reports an error, or a panic in the student's code, and goes on.
    fn attempt(&mut self, action: impl FnOnce(&mut Self) -> Result<(), String>) {
        let result = panic::catch_unwind(AssertUnwindSafe(|| action(self)));
        let panicked =
            |_| Err("the solver panicked, as it says above; your grids are kept".to_owned());
        if let Err(cause) = result.unwrap_or_else(panicked) {
            self.say(&format!("error: {cause}"));
        }
    }

    fn say(&mut self, text: &str) {
        (self.print)(&draw::text(
            draw::wrap(text, self.screen.columns).into_iter(),
        ));
    }

    fn take_row(&mut self, text: &str) -> Result<(), String> {
        let draft = self.draft.get_or_insert_with(|| Draft::new(None));
        let Some(grid) = draft.push(text, self.is_pasting)? else {
            return Ok(());
        };
        let name = self.draft.take().and_then(|draft| draft.name);
        let name = name.unwrap_or_else(|| self.grids.new_name());
        if self.is_pasting {
            // The cursor may be behind a last line that has no line end.
            (self.print)("\n");
        }
        self.store(&name, grid);
        self.show(&name, Marks::None, Some(HINT))
    }

    fn perform(&mut self, request: Request) -> Result<(), String> {
        match (request, &mut self.draft) {
            (Request::Help, _) => (self.print)(request::HELP),
            (Request::Quit, _) => self.is_over = true,
            (Request::Cancel, _) => self.draft = None,
            (Request::Undo, Some(draft)) => draft.undo(),
            (_, Some(draft)) => {
                // So that the row is asked for.
                self.is_pasting = false;
                let row = draft.next_row();
                return Err(format!(
                    "the grid lacks row {row}: type it, or CANCEL to drop the grid"
                ));
            }
            (Request::Undo, None) => self.undo()?,
            (Request::Load(file), None) => self.load(&file)?,
            (Request::Show(name), None) => self.show(&name, Marks::None, None)?,
            (Request::Candidates(name), None) => {
                let grid = self.grids.find(&name)?;
                (self.print)(&self.screen.candidates(grid, self.solver.candidates));
                self.current = Some(name);
            }
            (Request::Command(command), None) => self.command(command)?,
        }
        Ok(())
    }

    fn command(&mut self, command: Command) -> Result<(), String> {
        match command {
            Command::Matrix(name) => self.draft = Some(Draft::new(Some(name))),
            Command::Mat(Mat::Save(name)) => {
                self.grids.find(&name)?;
            }
            Command::Mat(command) => {
                let (name, grid) = self.grids.evaluate(&command)?;
                self.store(&name, grid);
                let changed = match command {
                    Mat::Set { row, column, .. } => vec![(row - 1, column - 1)],
                    _ => Vec::new(),
                };
                self.show(&name, Marks::New(&changed), None)?;
            }
            Command::Sudoku(name, options) => {
                let (puzzle, solver) = (self.grids.find(&name)?, self.solver);
                if (solver.find_clash)(puzzle).is_some() {
                    return self.show(&name, Marks::None, None);
                }
                let result = explain::sudoku(puzzle, options, solver, self.screen, self.print);
                if let Some(grid) = result {
                    self.store(grids::RESULT, grid);
                }
            }
        }
        Ok(())
    }

    fn show(&mut self, name: &str, marks: Marks, hint: Option<&str>) -> Result<(), String> {
        let grid = self.grids.find(name)?;
        self.current = Some(name.to_owned());
        let drawing = explain::clash(grid, self.solver, self.screen, name).unwrap_or_else(|| {
            let mut notes = vec![format!("{name} has {}.", explain::empty_cells(grid))];
            notes.extend(hint.map(str::to_owned));
            self.screen.grid(grid, marks, &[], &notes)
        });
        (self.print)(&drawing);
        Ok(())
    }

    fn store(&mut self, name: &str, grid: Grid) {
        // A command that changed nothing should not cost an UNDO.
        if self.current.as_deref() == Some(name) && self.grids.by_name.get(name) == Some(&grid) {
            return;
        }
        self.history.push(Change {
            name: name.to_owned(),
            grid: self.grids.by_name.insert(name.to_owned(), grid),
            current: self.current.replace(name.to_owned()),
        });
    }

    fn undo(&mut self) -> Result<(), String> {
        let change = self.history.pop().ok_or("there is nothing to undo")?;
        match change.grid {
            Some(grid) => self.grids.by_name.insert(change.name.clone(), grid),
            None => self.grids.by_name.remove(&change.name),
        };
        self.current = None;
        if let Some(name) = change.current {
            return self.show(&name, Marks::None, None);
        }
        self.say(&format!("{} is dropped, and no grid is left.", change.name));
        Ok(())
    }

    /// Reads the grids of a file and carries out its commands. Only a command solves one.
    fn load(&mut self, path: &Path) -> Result<(), String> {
        let shown = path.display();
        let opened = File::open(path).map_err(|error| format!("cannot open {shown}: {error}"))?;
        // Those since the last command.
        let mut names = Vec::new();
        let end = file::read(Input::new(opened), &mut |item| {
            let (name, grid) = match item {
                Item::Matrix(name, grid) => (name, grid),
                Item::Puzzle { grid, .. } => (self.grids.new_name(), grid),
                Item::Command(text) => {
                    let text = command::with_defaults(text, self.defaults);
                    let command = command::parse(&text)?;
                    if !matches!(command, Command::Mat(Mat::Save(_))) {
                        names.clear();
                        (self.print)(&format!("{PROMPT}{text}\n"));
                    }
                    return self.command(command);
                }
            };
            self.store(&name, grid);
            names.push(name);
            Ok(())
        });
        match names.as_slice() {
            [] => {}
            [name] => self.show(name, Marks::None, Some(HINT))?,
            [first, .., last] => {
                let hint = format!("{HINT} The file goes on to {last}; SHOW {last} turns to it.");
                self.show(first, Marks::None, Some(&hint))?;
            }
        }
        end.map_err(|error| format!("{shown}, {error}"))
    }
}
