fn main() {
    println!(
        "{}",
        std::panic::catch_unwind(|| Vec::<u8>::new()[0]).is_err()
    );
}
