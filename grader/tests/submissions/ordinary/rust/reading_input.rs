fn main() {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let numbers: Result<Vec<i32>, _> = line.split(' ').map(str::parse).collect();
        println!("{numbers:?}");
    }
}
