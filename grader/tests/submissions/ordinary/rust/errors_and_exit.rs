fn main() -> std::process::ExitCode {
    println!(
        "{:?}",
        std::fs::read("missing.txt").map_err(|error| error.kind())
    );
    6.into()
}
