use std::collections::HashMap;

#[allow(dead_code)]
struct Point {
    x: i32,
    y: u8,
}

fn halved(n: i32) -> Option<i32> {
    Some(n / 2) // halving
}

fn main() {
    let numbers: Vec<i32> = (0..100_000).collect();
    let text = String::from("héllo");
    let slice = "borrowed";
    let pair = (7, 'z');
    let maybe = Some(Point { x: -1, y: 200 });
    let nothing: Option<i32> = None;
    let mixed = vec![None, Some(2), None];
    let view = &mixed[1..];
    let boxed = Box::new(Point { x: 3, y: 4 });
    let mut ages = HashMap::new();
    ages.insert("ada", 36);
    println!("{}", numbers.len()); // ready
    std::hint::black_box((&text, slice, pair, &maybe, nothing, &boxed, &ages, view));
    halved(6);
}
