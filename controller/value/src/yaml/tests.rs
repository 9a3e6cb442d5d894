use super::*;
use crate::{Map, Source, json};

/// What PyYAML read, and what ansible-core's `to_yaml` and `to_nice_yaml` wrote.
fn recorded(kind: &str) -> Vec<Vec<String>> {
    let all: serde_json::Value = serde_json::from_str(include_str!("recorded.json")).unwrap();
    serde_json::from_value(all[kind].clone()).unwrap()
}

fn project(text: &str) -> Result<Value> {
    let source = Some(Source::described("test"));
    Reader { source, trusted: true, duplicates: Duplicates::Error, keys: None }.json_or_yaml(text)
}

#[test]
fn reads_as_pyyaml_does() {
    for case in recorded("read") {
        assert_eq!(format!("{:?}", parse(&case[0]).unwrap()), case[1]);
        assert_eq!(format!("{:?}", parse(&format!("\u{feff}{}", case[0])).unwrap()), case[1]);
    }
}

#[test]
fn writes_as_pyyaml_does() {
    for case in recorded("dump") {
        let value = parse(&case[0]).unwrap();
        assert_eq!(dump(&value, &Style::default()).unwrap(), case[1]);
        assert_eq!(dump(&value, &Style { indent: 4, ..Style::block() }).unwrap(), case[2]);
    }
}

#[test]
fn writes_aliases_when_asked() {
    let value = parse("{a: &x [1], b: *x}").unwrap();
    assert_eq!(dump(&value, &Style { aliases: true, ..Style::default() }).unwrap(), "a: &id001 [1]\nb: *id001\n");
}

#[test]
fn values_know_their_place() {
    let value = project("a:\n  - name: x\n    b: !unsafe y\n  - [z]\nc: |\n  text\nd:\n- >\n  x\n").unwrap();
    let place = |value: &Value| value.origin().map(|origin| (origin.line, origin.column)).unwrap();
    let list = value.get("a").unwrap();
    let task = &list.as_items()[0];
    assert_eq!([&value, list, task, &list.as_items()[1]].map(place), [(1, 1), (2, 3), (2, 5), (4, 5)]);
    assert_eq!([task.get("name"), task.get("b")].map(|text| place(text.unwrap())), [(2, 11), (3, 8)]);
    assert_eq!(
        [value.get("c"), value.get("d").unwrap().as_items().first()].map(|block| place(block.unwrap())),
        [(5, 4), (8, 3)]
    );
}

#[test]
fn unsafe_text_is_never_a_template() {
    let text = "a: &t '{{ x }}'\nb: !unsafe '{{ x }}'\nc: !unsafe {'{{ k }}': ['{{ x }}', *t]}\nd: *t\n";
    let value = project(text).unwrap();
    assert_eq!(["a", "b", "c", "d"].map(|key| value.get(key).unwrap().needs_rendering()), [true, false, false, true]);
    assert!(!parse(text).unwrap().needs_rendering());
    assert!(!project(r#"[{"__ansible_unsafe": "{{ x }}"}]"#).unwrap().needs_rendering());

    let written = dump(&value, &Style { keep_marks: true, ..Style::block() }).unwrap();
    assert!(!project(&written).unwrap().get("c").unwrap().needs_rendering());
}

#[test]
fn errors_name_cause_and_place() {
    let laughs = (1..10).fold("a0: &a0 [x]\n".to_owned(), |text, level| {
        text + &format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9))
    });
    let chain =
        (1..200).fold("- &a0 [x]\n".to_owned(), |text, level| text + &format!("- &a{level} [*a{}]\n", level - 1));
    for (text, cause, line) in [
        ("a: 1\na: 2", "duplicate mapping key 'a'", 2),
        ("a: 1\nb: {{ x }}", "unhashable key", 2),
        ("a: 1\n---\nb: 2", "single document", 2),
        ("a: b: c", "not allowed", 1),
        ("a: !nope x", "tag '!nope'", 1),
        ("a: 2020-13-45", "valid date", 1),
        ("a: &x [*x]", "inside the value", 1),
        ("<<: 1", "for merging", 1),
        (&"- ".repeat(1000), "YAML parsing failed", 1),
        (&"[".repeat(100_000), "YAML parsing failed", 1),
        (&laughs, "Aliases expand", 8),
        (&chain, "nested more than", 128),
    ] {
        let error = project(text).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(error.origin().unwrap().line, line, "{error}");
    }
}

fn random(rng: &mut fastrand::Rng, depth: usize) -> Value {
    const PIECES: [&str; 24] = [
        "a", "word ", " ", "\n", "\t", "\r", ": ", " #", "-", "'", "\"", "\\", "1", "0", ".", "e", "no", "~", "é",
        "😀", "{{", "---", "\u{85}", "\u{feff}",
    ];
    let text = |rng: &mut fastrand::Rng| {
        let length = if rng.bool() { rng.usize(..4) } else { rng.usize(..60) };
        (0..length).filter_map(|_| rng.choice(PIECES)).collect::<String>()
    };
    match rng.u8(..if depth == 0 { 6 } else { 9 }) {
        0 => rng.choice([None, Some(true), Some(false)]).flatten().into(),
        1 => rng.i128(..).wrapping_shr(rng.u32(..128)).into(),
        2 => ((rng.f64() - 0.5) * 10f64.powi(rng.i32(-30..30))).into(),
        3..6 => text(rng).into(),
        6 => (0..rng.u8(..5)).map(|_| random(rng, depth - 1)).collect(),
        _ => (0..rng.u8(..5)).map(|_| (text(rng), random(rng, depth - 1))).collect::<Map>().into(),
    }
}

#[test]
fn what_is_written_reads_back() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..1500 {
        let value = random(&mut rng, 3);
        let style = Style {
            flow: rng.choice([None, Some(true), Some(false)]).flatten(),
            indent: rng.usize(2..6),
            width: rng.i64(20..100),
            allow_unicode: rng.bool(),
            readable: rng.bool(),
            ..Style::default()
        };
        let text = dump(&value, &style).unwrap();
        assert_eq!(parse(&text).expect(&text), value, "{text}");
        let text = json::dump(&value, &json::Style { ensure_ascii: rng.bool(), ..json::Style::pretty() }).unwrap();
        assert_eq!(json::parse(&text).expect(&text), value, "{text}");
    }
}

#[test]
fn unicode_line_breaks_read_back() {
    for text in ["a\u{85}b", "a\u{2028}b", "a\u{2029}b\nc"] {
        let value = Value::from(crate::map! { "key" => text });
        for style in [Style::default(), Style::block(), Style { default_style: Some('|'), ..Style::block() }] {
            assert_eq!(parse(&dump(&value, &style).unwrap()).unwrap(), value);
        }
    }
}
