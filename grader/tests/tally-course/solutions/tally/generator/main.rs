fn main() {
    let number = |place| std::env::args().nth(place).unwrap().parse::<u64>().unwrap();
    let mut state = number(1);
    for _ in 0..number(2) {
        for _ in 0..24 {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
            println!("add {}", 1 + (state >> 33) % 9);
        }
        println!("check\n%%");
    }
}
