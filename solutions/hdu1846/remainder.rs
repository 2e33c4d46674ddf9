use std::io::{stdin, Read};

fn main() {
    let mut text = String::new();
    stdin().read_to_string(&mut text).unwrap();
    let mut words = text.split_whitespace();
    let mut next = || words.next().unwrap().parse::<u32>().unwrap();
    for _ in 0..next() {
        let (n, m) = (next(), next());
        println!("{}", if n % (m + 1) != 0 { "first" } else { "second" });
    }
}
