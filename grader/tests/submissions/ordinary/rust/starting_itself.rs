use std::{env, process::Command};
fn main() -> std::io::Result<()> {
    if env::args().count() > 1 {
        loop {
            std::thread::park()
        }
    }
    let mut child = Command::new(env::current_exe()?).arg("child").spawn()?;
    child.kill()?;
    println!("{}", child.wait()?);
    Ok(())
}
