use ferrible_sdk::Value;

pub fn total(numbers: &[i64], start: Option<i64>) -> i64 {
    println!("noise");
    numbers.iter().sum::<i64>() + start.unwrap_or(0)
}

pub fn same(value: Value) -> Value {
    value
}

pub fn misbehave(how: &str) -> Result<u32, String> {
    match how {
        "panic" => panic!("on purpose"),
        "exit" => std::process::exit(3),
        "pid" => Ok(std::process::id()),
        _ => Err(format!("no such way: {how}")),
    }
}
