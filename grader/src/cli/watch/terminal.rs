//! Takes over the terminal, and gives it back as it was.

use std::io::{self, IsTerminal, Read, Write};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{self, KeyCode, KeyModifiers};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{execute, queue};

use crate::cli::console;
use crate::render::style;
use crate::util::error::{IoContext, Result};

pub enum Key {
    Plain(KeyCode),
    /// Ctrl-C, which is no signal while we read single keys.
    Interrupt,
}

pub struct Terminal {
    has_screen: bool,
    /// If not, keys come as a stream of bytes.
    is_raw: bool,
}

impl Terminal {
    pub fn take_over() -> Result<Self> {
        let has_screen = console::is_screen(&io::stdout());
        let is_raw = has_screen && io::stdin().is_terminal() && terminal::enable_raw_mode().is_ok();
        let terminal = Self { has_screen, is_raw };
        if has_screen {
            // The second screen leaves the user's own, and their scrollback, untouched.
            execute!(io::stdout(), EnterAlternateScreen, Hide)
                .cannot("write to", "the terminal")?;
        }
        Ok(terminal)
    }

    /// Calls `hear` for each key, on a thread that is never joined: a read cannot be cancelled.
    pub fn listen(&self, mut hear: impl FnMut(Key) + Send + 'static) {
        let is_raw = self.is_raw;
        std::thread::spawn(move || {
            if is_raw {
                let events = std::iter::from_fn(|| event::read().ok());
                events.filter_map(|event| key(&event)).for_each(hear);
            } else {
                let bytes = io::stdin().lock().bytes().map_while(Result::ok);
                let letters = bytes.filter(u8::is_ascii_alphabetic);
                letters.for_each(|letter| hear(plain(letter.into())));
            }
        });
    }

    pub fn show(&self, lines: &[String]) -> Result<()> {
        if !self.has_screen {
            return console::line(lines.join("\n"));
        }
        let mut picture = lines.join("\r\n");
        if anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never {
            picture = style::plain(&picture);
        }
        // In one write, so that the empty screen is never seen.
        let mut out = io::BufWriter::with_capacity(picture.len() + 64, io::stdout().lock());
        queue!(
            out,
            MoveTo(0, 0),
            Clear(ClearType::FromCursorDown),
            Print(picture)
        )
        .and_then(|()| out.flush())
        .cannot("write to", "the terminal")
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.has_screen {
            let _ = execute!(io::stdout(), Show, LeaveAlternateScreen);
        }
        if self.is_raw {
            let _ = terminal::disable_raw_mode();
        }
    }
}

fn key(event: &event::Event) -> Option<Key> {
    let key = event.as_key_press_event()?;
    match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
        (KeyCode::Char('c'), true) => Some(Key::Interrupt),
        (KeyCode::Char('d'), true) => Some(plain('q')),
        (_, true) => None,
        (KeyCode::Char(letter), _) => Some(plain(letter)),
        (code, _) => Some(Key::Plain(code)),
    }
}

fn plain(letter: char) -> Key {
    Key::Plain(KeyCode::Char(letter.to_ascii_lowercase()))
}
