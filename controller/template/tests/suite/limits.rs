//! Templates that go too far end in an error, on a thread with an ordinary stack.

use ferrible_template::Templar;
use ferrible_value::{Map, Value};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{ENVIRONMENT, recorded, render, trusted};

#[test]
fn sizes_are_refused_before_they_are_made() {
    for template in [
        "{{ range(10 ** 12) }}",
        "{{ 'x' * 10 ** 12 }}",
        "{{ [0] * 10 ** 12 }}",
        "{{ 9 ** (9 ** 9) }}",
        "{{ '%999999999999d' % 1 }}",
        "{{ '{:999999999999}'.format(1) }}",
        "{{ 'x' | center(10 ** 12) }}",
        "{{ range(50) | permutations }}",
        "{{ range(9999) | product(repeat=9) }}",
        "{{ ('x' * 99999) | replace('x', 'y' * 99999) }}",
        "{{ q('sequence', 'end=999999999999') }}",
    ] {
        let error = render(template).unwrap_err().to_string();
        assert!(error.contains("limit") || error.contains("more than"), "{template}: {error}");
    }
}

#[test]
fn deep_syntax_is_refused() {
    for expression in ["1 + ".repeat(20_000), "not ".repeat(20_000), "(".repeat(20_000), "- ".repeat(90_000)] {
        assert!(render(&format!("{{{{ {expression} 1 }}}}")).unwrap_err().to_string().contains("Syntax error"));
    }
}

#[test]
fn long_chains_within_the_limits_work() {
    assert_eq!(render(&format!("{{{{ {}0 }}}}", "1 + ".repeat(900))).unwrap(), Value::Int(900));
    let branches = "{% elif false %}".repeat(3000);
    assert_eq!(render(&format!("{{% if false %}}{branches}{{% else %}}end{{% endif %}}")).unwrap(), "end");
    let chain: Map =
        (0..400).map(|link| (format!("v{link}"), trusted(&format!("{{{{ v{} | d(0) + 1 }}}}", link + 1)))).collect();
    assert_eq!(Templar::new(&ENVIRONMENT, &chain).variable("v0").unwrap(), Some(400.into()));
}

#[test]
fn a_variable_that_needs_itself_is_named() {
    let error = render("{{ itself }}").unwrap_err();
    assert!(error.to_string().contains("'itself' is defined in terms of itself"), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    /// Each recorded case, with a piece of it replaced, either renders or fails with a message.
    #[test]
    fn damaged_templates_never_panic(
        cuts in prop::collection::vec((any::<prop::sample::Index>(), any::<prop::sample::Index>(), 0..4usize), 100),
        patch in prop::sample::select(&["", "é", "-1", "0", "''", "[]", "none", "\\", "'", ",", "+", "%", "-9223372036854775807"][..]),
    ) {
        let cases = recorded::cases();
        for (case, start, length) in cuts {
            let mut characters: Vec<char> = case.get(&cases).0.chars().collect();
            let start = start.index(characters.len());
            characters.splice(start..characters.len().min(start + length), patch.chars());
            let template = String::from_iter(characters);
            // Those would run commands, write files or hash for long.
            if !["pipe", "lines'", "password"].iter().any(|word| template.contains(word)) && let Err(error) = render(&template) {
                prop_assert!(!error.to_string().is_empty());
            }
        }
    }
}
