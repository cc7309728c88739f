pub struct Tally {
    counts: [u32; 10],
}

impl Tally {
    pub fn new() -> Self {
        Tally { counts: [0; 10] }
    }

    pub fn add(&mut self, digit: i32) {
        if digit < 1 || digit > 9 {
            println!("There is no digit {}!", digit);
        } else {
            self.counts[digit as usize] += 1;
        }
    }

    pub fn check(&self) -> bool {
        if let Some(digit) = self.smallest_repeat() {
            println!("The tally has multiple {}'s!", digit);
            return false;
        }
        true
    }

    pub fn print(&self) {
        println!("+-----------------------------------+");
        for digit in 1..10u8 {
            let is_there = self.counts[digit as usize] > 0;
            print!("| {} ", if is_there { (b'0' + digit) as char } else { ' ' });
        }
        println!("|");
        println!("+{}+", "-".repeat(35));
    }

    fn smallest_repeat(&self) -> Option<usize> {
        let seen = &self.counts;
        (1..10).find(|&digit| seen[digit] > 1)
    }
}
