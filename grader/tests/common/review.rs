//! A running `grader review`, and a client for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;

use super::Scratch;

/// To follow the settings of [`super::double`], once its `small` is worth 40.
pub const MANUAL_GROUP: &str = r#"
[[groups]]
name = "design"
kind = "manual"
points = 20
rubric = [
    { name = "long", points = -5, says = "Split it up." },
    { name = "names", points = -2, says = "Name it better." },
]
"#;

/// It is killed when this is dropped.
pub struct Review {
    process: Child,
    _output: BufReader<ChildStdout>,
    /// With the port.
    pub host: String,
    pub secret: String,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

/// Makes the exercise of [`Scratch::double`] worth 80 from its tests, and 20 by hand.
pub fn add_manual_group(course: &Scratch) {
    course.edit(&course.settings(), "points = 60", "points = 40");
    course.append(&course.settings(), MANUAL_GROUP);
}

impl Review {
    pub fn start(course: &Scratch, results: &str) -> Self {
        Self::spawn(course.process(&format!("review {results}")))
    }

    pub fn spawn(mut command: Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let mut lines = (&mut output).lines().map(Result::unwrap);
        let address = lines
            .find(|line| line.contains("http://"))
            .expect("it starts");
        let parts: Vec<&str> = address.split('/').collect();
        Self {
            process,
            _output: output,
            host: parts[2].to_owned(),
            secret: parts[3].to_owned(),
        }
    }

    /// `line` is a method and a path, and each of the `headers` has its line end.
    pub fn raw(&self, line: &str, headers: &str, body: &str) -> Reply {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        let request = format!("{line} HTTP/1.0\r\n{headers}Content-Length: {length}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = Vec::new();
        stream.read_to_end(&mut reply).unwrap();
        let reply = String::from_utf8_lossy(&reply);
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Reply {
            status: head.split(' ').nth(1).unwrap().parse().unwrap(),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    pub fn get(&self, path: &str) -> Reply {
        let host = format!("Host: {}\r\n", self.host);
        self.raw(&format!("GET /{}/{path}", self.secret), &host, "")
    }

    pub fn page(&self, id: &str) -> String {
        self.get(&format!("review/{id}.html")).body
    }

    /// Asks for `change` from a tab that shows `page`.
    pub fn post(&self, id: &str, page: &str, mut change: Value) -> Reply {
        change["seen"] = attribute(page, "data-seen").into();
        let headers = format!("Host: {0}\r\nOrigin: http://{0}\r\n", self.host);
        let line = format!("POST /{}/review/{id}.html", self.secret);
        self.raw(&line, &headers, &change.to_string())
    }

    /// Makes `change` on a fresh page, and gives what the marker is told.
    #[track_caller]
    pub fn mark(&self, id: &str, change: Value) -> String {
        let reply = self.post(id, &self.page(id), change);
        assert_eq!(reply.status, 200, "{:.200}", reply.said());
        reply.said()
    }

    /// Returns once every file has caught up with the marks.
    pub fn settle(&self) {
        assert_eq!(self.get("index.html").status, 200);
    }
}

impl Drop for Review {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

impl Reply {
    pub fn said(&self) -> String {
        let json: Value = serde_json::from_str(&self.body).unwrap_or_default();
        json["said"].as_str().unwrap_or(&self.body).to_owned()
    }
}

/// The first value of the attribute `name` on `page`.
#[track_caller]
pub fn attribute<'a>(page: &'a str, name: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!(" {name}=\"")).expect(page);
    rest.split('"').next().unwrap()
}
