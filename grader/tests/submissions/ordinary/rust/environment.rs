use std::{env, fs};
fn main() -> std::io::Result<()> {
    let folder = env::temp_dir().join(format!("exercise-{}", std::process::id()));
    fs::create_dir(&folder)?;
    env::set_current_dir(&folder)?;
    println!(
        "{} {:?} {}",
        env::args().count(),
        env::var("UNSET"),
        env::current_dir()? == folder
    );
    fs::remove_dir(folder)
}
