fn main() {
    println!(r#"{{"msg": "no SDK"}}"#);
}
