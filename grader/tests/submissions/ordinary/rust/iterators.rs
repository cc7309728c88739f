fn main() {
    let odd_squares = (1..).map(|n| n * n).filter(|n| n % 2 == 1);
    println!("{}", odd_squares.take_while(|&n| n < 1000).sum::<u64>());
}
