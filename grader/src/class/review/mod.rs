//! `grader review`: serves the results on loopback, with pages on which to mark.
//!
//! Other users of the machine and other pages in the browser can reach the port. So every address
//! starts with a secret, which unlike a cookie is not sent to other ports of this host.

mod change;
mod history;
mod routes;
mod session;

use std::io::Read;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tiny_http::{Header, Method, Request, Response, Server};

use self::routes::Reply;
use self::session::Session;
use super::results::ClassResults;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::{Error, Result};

const MAX_BODY: u64 = 256 << 10;
/// How often an idle server looks for an interrupt, or for files to catch up on.
const TICK: Duration = Duration::from_millis(100);

pub struct Review {
    server: Server,
    site: Arc<Site>,
}

struct Site {
    port: u16,
    secret: String,
    session: Mutex<Session>,
}

impl Review {
    /// With `port` 0 it takes a free one.
    pub fn start(results: &Path, port: u16) -> Result<Self> {
        let session = Mutex::new(Session::open(results)?);
        let server = Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            Error::new(format!(
                "cannot listen on port {port}: {error}; leave --port out to take a free one"
            ))
        })?;
        let port = server.server_addr().to_ip().map_or(port, |own| own.port());
        let mut random = [0; 32];
        getrandom::fill(&mut random)
            .map_err(|error| Error::new(format!("cannot make a secret: {error}")))?;
        let secret = Digest::of(random);
        let site = Arc::new(Site {
            port,
            secret,
            session,
        });
        Ok(Self { server, site })
    }

    pub fn address(&self) -> String {
        format!(
            "http://127.0.0.1:{}/{}/index.html",
            self.site.port, self.site.secret
        )
    }

    pub fn with_results<T>(&self, read: impl FnOnce(&ClassResults) -> T) -> T {
        read(&self.site.session().results)
    }

    /// Until it is cancelled. `warn` hears of files that could not be written.
    pub fn serve(&self, warn: &dyn Fn(&str), cancel: &Cancel) -> Result<()> {
        while cancel.check().is_ok() {
            let received = self.server.recv_timeout(TICK);
            if let Some(request) =
                received.map_err(|error| Error::new(format!("the server failed: {error}")))?
            {
                // A client that stops in mid-request must hold nobody else up.
                let site = Arc::clone(&self.site);
                thread::spawn(move || site.answer(request));
            }
            let mut session = self.site.session();
            if session.has_paused()
                && let Err(error) = session.catch_up()
            {
                warn(&error.to_string());
            }
        }
        self.site.session().catch_up()
    }
}

impl Site {
    fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn answer(&self, mut request: Request) {
        let reply = self.reply(&mut request);
        let policy = if reply.is_our_page() {
            // Each page says the rest itself, since it is also opened as a file.
            "frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
        } else {
            "frame-ancestors 'none'; default-src 'none'; style-src 'unsafe-inline'; sandbox allow-downloads"
        };
        let disposition = if reply.kind == routes::DOWNLOAD {
            "attachment"
        } else {
            "inline"
        };
        let mut response = Response::from_data(reply.body).with_status_code(reply.status);
        for (name, value) in [
            ("Content-Type", reply.kind),
            ("Content-Disposition", disposition),
            ("Content-Security-Policy", policy),
            ("X-Content-Type-Options", "nosniff"),
            ("Referrer-Policy", "same-origin"),
            ("Cache-Control", "no-store"),
        ] {
            response.add_header(Header::from_bytes(name, value).expect("it is a header"));
        }
        // The browser may have gone on to another page.
        let _ = request.respond(response);
    }

    fn reply(&self, request: &mut Request) -> Reply {
        let Some(path) = self.admitted(request) else {
            return Reply::refusal(
                403,
                "Open the address that `grader review` printed when it last started.",
            );
        };
        let found = match request.method() {
            Method::Get => routes::get(&mut self.session(), &path),
            Method::Post => {
                let mut body = Vec::new();
                let read = request
                    .as_reader()
                    .take(MAX_BODY + 1)
                    .read_to_end(&mut body);
                if read.is_err() || body.len() as u64 > MAX_BODY {
                    return Reply::refusal(413, "This is longer than 256 KiB.");
                }
                routes::post(&mut self.session(), &path, &body)
            }
            _ => return Reply::refusal(405, "Only GET and POST are served."),
        };
        match found {
            Ok(reply) => {
                reply.unwrap_or_else(|| Reply::refusal(404, "The results have no such page."))
            }
            Err(error) => Reply::refusal(503, error.to_string()),
        }
    }

    /// The path after the secret, if the request is from the marker.
    fn admitted(&self, request: &Request) -> Option<String> {
        let header = |name: &'static str| {
            let headers = request.headers().iter().filter(|own| own.field.equiv(name));
            headers.map(|own| own.value.as_str()).collect::<Vec<_>>()
        };
        // Another name is that of a site which has pointed its own at this machine.
        let hosts = ["127.0.0.1", "localhost"].map(|name| format!("{name}:{}", self.port));
        let host = hosts
            .iter()
            .find(|host| header("Host") == [host.as_str()])?;
        let is_from_us = match header("Origin")[..] {
            [] => *request.method() == Method::Get,
            [origin] => origin.strip_prefix("http://") == Some(host),
            _ => false,
        };
        let path = request.url().split('?').next()?.strip_prefix('/')?;
        let (secret, path) = path.split_once('/')?;
        // As digests, so that the time taken tells nothing of how much was right.
        let knows_secret = Digest::of(secret) == Digest::of(&self.secret);
        (is_from_us && knows_secret)
            .then(|| percent_decode_str(path).decode_utf8_lossy().into_owned())
    }
}
