use std::process::{Command, Stdio};
fn main() -> std::io::Result<()> {
    let sort = Command::new("sort").stdout(Stdio::piped()).spawn()?;
    println!(
        "{}",
        Command::new("head")
            .arg("-1")
            .stdin(sort.stdout.unwrap())
            .status()?
    );
    println!(
        "{:?}",
        Command::new("no-such-program")
            .status()
            .map_err(|error| error.kind())
    );
    Ok(())
}
