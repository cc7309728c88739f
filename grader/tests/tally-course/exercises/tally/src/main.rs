use tally::Tally;

const _: fn() -> Tally = Tally::new;
const _: fn(&mut Tally, i32) = Tally::add;
const _: fn(&Tally) -> bool = Tally::check;
const _: fn(&Tally) = Tally::print;

fn main() {
    let mut tally = Tally::new();
    for (line, number) in std::io::stdin().lines().zip(1..) {
        let line = line.unwrap();
        println!("> {line}");
        if let Some(digit) = line.strip_prefix("add ") {
            tally.add(digit.parse().unwrap());
        } else if line == "check" {
            println!("{}", tally.check());
        } else if line == "print" {
            tally.print();
        } else {
            eprintln!("line {number}: unknown command {line:?}");
            std::process::exit(2);
        }
    }
}
