use super::*;
use crate::yaml;

#[test]
fn writes_as_python_does() {
    let value = yaml::parse("{b: [1.0e+20, .nan, {}, []], 2: é😀, ~: \"\\x7f\\n\", a: 99999999999999999999}").unwrap();
    assert_eq!(
        dump(&value, &Style::default()).unwrap(),
        r#"{"b": [1e+20, NaN, {}, []], "2": "\u00e9\ud83d\ude00", "null": "\u007f\n", "a": 99999999999999999999}"#
    );
    let value = yaml::parse("{b: [é], a: {}}").unwrap();
    assert_eq!(dump(&value, &Style::pretty()).unwrap(), "{\n    \"a\": {},\n    \"b\": [\n        \"é\"\n    ]\n}");
}

#[test]
fn bytes_that_are_not_utf8_survive() {
    let value = parse(r#""a\udcff""#).unwrap();
    assert_eq!(&*ferrible_pycompat::text::to_bytes(value.as_str().unwrap()), b"a\xff");
    assert_eq!(dump(&value, &Style::default()).unwrap(), r#""a\udcff""#);
}

#[test]
fn errors_are_pythons() {
    for (text, message) in [
        ("", "Expecting value: line 1 column 1 (char 0)"),
        ("[1\n 2]", "Expecting ',' delimiter: line 2 column 2 (char 4)"),
        ("{'a': 1}", "Expecting property name enclosed in double quotes: line 1 column 2 (char 1)"),
        ("01", "Extra data: line 1 column 2 (char 1)"),
        ("[\"é", "Unterminated string starting at: line 1 column 2 (char 1)"),
    ] {
        assert_eq!(parse(text).unwrap_err().to_string(), message);
    }
    assert!(parse(&"[".repeat(100_000)).unwrap_err().to_string().contains("nested"));
}
