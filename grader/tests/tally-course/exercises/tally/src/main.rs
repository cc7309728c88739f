use tally::Tally;
use tally_driver::Command;

const _: fn() -> Tally = Tally::new;
const _: fn(&mut Tally, i32) = Tally::add;
const _: fn(&Tally) -> bool = Tally::check;
const _: fn(&Tally) = Tally::print;

fn main() {
    let mut tally = Tally::new();
    tally_driver::run(&mut |command| match command {
        Command::Add(digit) => tally.add(digit),
        Command::Check => println!("{}", tally.check()),
        Command::Print => tally.print(),
    });
}
