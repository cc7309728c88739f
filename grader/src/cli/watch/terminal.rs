//! Takes over the terminal, and gives it back as it was.
//!
//! Off Unix the keys need an Enter after them, and the screen is not fitted to the window.

use std::io::{self, IsTerminal, Write};

use crate::cli::console;
use crate::util::error::{IoContext, Result};

pub const CTRL_D: u8 = 4;

/// The second screen leaves the user's own, and their scrollback, untouched.
const ENTER: &str = "\x1B[?1049h\x1B[?25l";
const LEAVE: &str = "\x1B[?25h\x1B[?1049l";
const CLEAR: &str = "\x1B[H\x1B[J";

#[derive(Clone, Copy)]
pub struct Size {
    pub rows: usize,
    pub columns: usize,
}

pub struct Terminal {
    has_screen: bool,
    #[cfg(unix)]
    modes: Option<rustix::termios::Termios>,
}

impl Terminal {
    pub fn take_over() -> Result<Self> {
        let has_screen = io::stdout().is_terminal()
            && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        let terminal = Self {
            has_screen,
            #[cfg(unix)]
            modes: read_single_keys(),
        };
        terminal.control(ENTER)?;
        Ok(terminal)
    }

    pub fn size(&self) -> Option<Size> {
        #[cfg(unix)]
        if let (true, Ok(size)) = (self.has_screen, rustix::termios::tcgetwinsize(io::stdout())) {
            let size = Size {
                rows: size.ws_row.into(),
                columns: size.ws_col.into(),
            };
            return Some(size).filter(|size| size.rows > 0 && size.columns > 0);
        }
        self.has_screen.then_some(Size {
            rows: usize::MAX,
            columns: 80,
        })
    }

    pub fn show(&self, picture: &str) -> Result<()> {
        self.control(CLEAR)?;
        console::out(picture)
    }

    /// Written even where colour is off.
    fn control(&self, codes: &str) -> Result<()> {
        if !self.has_screen {
            return Ok(());
        }
        let mut stdout = anstream::AutoStream::always(io::stdout());
        stdout
            .write_all(codes.as_bytes())
            .and_then(|()| stdout.flush())
            .cannot("write to", "the terminal")
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.control(LEAVE);
        #[cfg(unix)]
        if let Some(modes) = &self.modes {
            let _ = rustix::termios::tcsetattr(
                io::stdin(),
                rustix::termios::OptionalActions::Now,
                modes,
            );
        }
    }
}

/// Returns the modes that were in force. Ctrl-C stays a signal.
#[cfg(unix)]
fn read_single_keys() -> Option<rustix::termios::Termios> {
    use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};
    let before = tcgetattr(io::stdin()).ok()?;
    let mut modes = before.clone();
    modes.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
    modes.special_codes[SpecialCodeIndex::VMIN] = 1;
    modes.special_codes[SpecialCodeIndex::VTIME] = 0;
    // Ctrl-Z would hand the shell our screen and our modes.
    modes.special_codes[SpecialCodeIndex::VSUSP] = libc::_POSIX_VDISABLE;
    tcsetattr(io::stdin(), OptionalActions::Now, &modes).ok()?;
    Some(before)
}
