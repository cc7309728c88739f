use std::io::{self, Write};
use std::os::unix::net::{UnixListener, UnixStream};
fn main() -> io::Result<()> {
    let listener = UnixListener::bind("socket")?;
    UnixStream::connect("socket")?.write_all(b"hello\n")?;
    io::copy(&mut listener.accept()?.0, &mut io::stdout()).map(drop)
}
