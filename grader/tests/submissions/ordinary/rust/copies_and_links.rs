use std::fs;
fn main() -> std::io::Result<()> {
    fs::create_dir_all("a/b")?;
    fs::write("a/file", "text")?;
    fs::copy("a/file", "a/b/copy")?;
    fs::hard_link("a/b/copy", "hard")?;
    let mut rights = fs::metadata("hard")?.permissions();
    rights.set_readonly(true);
    fs::set_permissions("hard", rights)?;
    fs::File::open("hard")?.set_modified(std::time::UNIX_EPOCH)?;
    println!(
        "{:?} {}",
        fs::metadata("a/b/copy")?.modified()?,
        fs::canonicalize("a/b/..")?.ends_with("a")
    );
    fs::remove_dir_all("a")
}
