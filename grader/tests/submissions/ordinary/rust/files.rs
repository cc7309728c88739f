use std::io::{Read, Seek, Write};
fn main() -> std::io::Result<()> {
    let mut file = std::fs::File::options()
        .read(true)
        .append(true)
        .create(true)
        .open("log")?;
    writeln!(file, "a line")?;
    file.sync_all()?;
    file.rewind()?;
    println!("{}", file.bytes().count());
    Ok(())
}
