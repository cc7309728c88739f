//! Stops work that is in progress, so that its processes are killed and its folders removed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::util::error::{Error, Result};

/// Cancelled by itself, or along with the token that it was made from.
#[derive(Clone, Default)]
pub struct Cancel {
    own: Arc<AtomicBool>,
    parent: Option<Arc<Cancel>>,
}

impl Cancel {
    /// A token that Ctrl-C and the other polite signals cancel.
    pub fn on_interrupt() -> Self {
        let token = Self::default();
        let signals = signal_hook::consts::TERM_SIGNALS.iter();
        #[cfg(unix)]
        let signals = signals.chain(&[signal_hook::consts::SIGHUP]);
        for &signal in signals {
            // If this fails, the signal keeps its default: it ends us at once.
            let _ = signal_hook::flag::register(signal, Arc::clone(&token.own));
        }
        token
    }

    pub fn child(&self) -> Self {
        let parent = Some(Arc::new(self.clone()));
        Self {
            parent,
            ..Self::default()
        }
    }

    pub fn cancel(&self) {
        self.own.store(true, Ordering::Relaxed);
    }

    pub fn check(&self) -> Result<()> {
        if self.own.load(Ordering::Relaxed) {
            return Err(Error::Cancelled);
        }
        self.parent.as_ref().map_or(Ok(()), |parent| parent.check())
    }
}
