//! What the rest of the controller relies on, and what can't be recorded from ansible-core.

use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;

use ferrible_config::Config;
use ferrible_template::{Environment, FileOptions, PluginKind, Plugins, Scope, Templar, scope_value};
use ferrible_value::{Error, ErrorKind, Map, Result, Text, Value, map};

use crate::{ENVIRONMENT, project, render, render_with, trusted, yaml};

#[test]
fn trust_survives_passing_along_and_not_computing() {
    let is_trusted = |template| render(template).unwrap().as_text().unwrap().is_trusted();
    for passed in ["{{ s }}", "{{ [s] | first }}", "{{ nope | default(s) }}", "{{ lookup('vars', 's') }}"] {
        assert!(is_trusted(passed), "{passed}");
    }
    for computed in ["{{ s ~ '' }}", "{{ s }} ", "{{ s | trim }}", "{{ 'a' }}", "{{ lookup('file', 'braces.txt') }}"] {
        assert!(!is_trusted(computed), "{computed}");
    }
    render_with(|templar| {
        assert_eq!(templar.render(&"{{ n }}".into()).unwrap(), "{{ n }}");
        assert!(templar.evaluate(&"n".into()).is_err());
        assert!(matches!(templar.render(&trusted("{{ omitted }}")), Ok(Value::Omit)));
    });
}

#[test]
fn another_hosts_variables_are_rendered_lazily_in_its_own_scope() {
    let theirs = yaml("{name: db, url: '//{{ name }}', more: {url: '{{ url }}', bad: '{{ nope }}'}}");
    let ours = map! { "name" => "web", "host" => scope_value(Arc::new(theirs)) };
    let template = trusted("{{ host.url }} {{ host.more.url }} {{ 'url' in host }} {{ host | length }} {{ name }}");
    assert_eq!(Templar::new(&ENVIRONMENT, &ours).render(&template).unwrap(), "//db //db True 3 web");
}

#[test]
fn a_change_lasts_for_one_template() {
    render_with(|templar| {
        for _ in 0..2 {
            let changed =
                templar.render(&trusted("{{ sibling.update(a=sibling.a + 1) }}{{ l.append(0) }}{{ [sibling.a, l] }}"));
            assert_eq!(changed.unwrap().to_string(), "[2, [3, 1, 2, 0]]");
        }
    });
}

#[test]
fn a_lookup_in_a_variable_runs_once_for_each_template_and_only_if_needed() {
    let folder = tempfile::tempdir().unwrap();
    let mut variables =
        yaml("{count: \"{{ lookup('pipe', 'echo >> runs; wc -l < runs') | int }}\", both: {a: 1, b: '{{ count }}'}}");
    variables.insert("playbook_dir", folder.path());
    let templar = Templar::new(&ENVIRONMENT, &variables);
    let render = |template| templar.render(&trusted(template)).unwrap().to_string();
    assert_eq!(render("{{ both.a }}"), "1");
    assert_eq!(["{{ count }}{{ count }}", "{{ both.b }}", "{{ both.b }}"].map(render), ["11", "2", "3"]);
}

#[test]
fn errors_name_the_line_of_a_file() {
    let path = project().join("templates/failing.j2");
    let error = render_with(|templar| templar.render_file(&path, &FileOptions::default())).unwrap_err();
    assert_eq!(
        (error.kind(), error.origin().unwrap().to_string()),
        (ErrorKind::Undefined, format!("{}:3", path.display()))
    );

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "#jinja2:trim_blocks:False\r\n{{ 'a\r\nb\\d' }}\r\n{{ 1 + }}\r\n").unwrap();
    let error = render_with(|templar| templar.render_file(file.path(), &FileOptions::default())).unwrap_err();
    assert_eq!(error.origin().unwrap().line, 4);
    assert_eq!(render("{{ s | uper }}").unwrap_err().help(), Some("Did you mean 'upper'?"));
}

#[test]
fn a_file_is_read_anew_and_keeps_its_bytes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut options = FileOptions::default();
    options.syntax.set("newline_sequence", &r"\r\n".into()).unwrap();
    for (written, expected) in
        [(&b"{{ n }}\n"[..], &b"3"[..]), (b"\xff{{ n }}\nb\n", b"\xff3\r\nb\r\n"), (b"a\rb\n", b"a\rb\n")]
    {
        std::fs::write(&file, written).unwrap();
        let text = render_with(|templar| templar.render_file(file.path(), &options)).unwrap();
        assert_eq!(&*ferrible_pycompat::text::to_bytes(&text), expected);
    }
}

#[test]
fn markers_stand_in_for_what_fails() {
    render_with(|templar| {
        let marked = templar.render_marking(&trusted("a {{ nope }} {{ n }}")).unwrap();
        assert_eq!(marked, "a << error 1 - 'nope' is undefined >> 3");
        let marked = templar.evaluate_marking(&Text::from("lazy_list").trusted()).unwrap();
        assert_eq!(marked.as_items(), [Value::Int(1), "<< error 1 - 'nope' is undefined >>".into()]);
    });
}

#[test]
fn with_loops_take_their_terms_as_written() {
    let terms = yaml("{items: '{{ ll }}', found: ['{{ nope }}.yml', vars/main.yml]}");
    render_with(|templar| {
        assert_eq!(Value::from(templar.lookup("items", terms["items"].clone()).unwrap()).to_string(), "[1, 2, 3]");
        let found = templar.lookup("first_found", terms["found"].clone()).unwrap();
        assert_eq!(found, [Value::from(project().join("vars/main.yml").as_path())]);
    });
}

#[test]
fn every_thread_gets_the_one_password_and_only_its_owner_can_read_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/password");
    let lookup =
        |options: &str| render(&format!("{{{{ lookup('password', '{} {options}') }}}}", path.display())).unwrap();
    let passwords = std::thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(|| lookup("length=9"))).map(|thread| thread.join().unwrap())
    });
    assert_eq!(passwords, [(); 8].map(|()| Value::from(std::fs::read_to_string(&path).unwrap().trim_end())));
    assert_eq!(lookup("encrypt=md5_crypt"), lookup("encrypt=md5_crypt"));
    assert_eq!(lookup(""), passwords[0]);
    assert_eq!(
        [&*path, path.parent().unwrap()].map(|path| path.metadata().unwrap().permissions().mode() & 0o777),
        [0o600, 0o700]
    );
}

#[test]
fn a_scope_can_hold_back_side_effects_and_select_hosts() {
    struct Gate(bool);
    impl Scope for Gate {
        fn get(&self, _: &str) -> Option<Value> {
            None
        }
        fn names(&self) -> Vec<Text> {
            Vec::new()
        }
        fn select_hosts(&self, patterns: &[Text]) -> Result<Vec<Text>> {
            Ok(patterns.iter().rev().cloned().collect())
        }
        fn before_side_effect(&self) -> Result<()> {
            if self.0 { Ok(()) } else { Err(Error::new("not yet")) }
        }
    }
    let render = |is_open, template| Templar::new(&ENVIRONMENT, &Gate(is_open)).render(&trusted(template));
    for template in ["{{ '/' is exists }}", "{{ lookup('env', 'A', errors='ignore') }}", "{{ '/*' | fileglob }}"] {
        assert!(render(false, template).is_err() && render(true, template).is_ok(), "{template}");
    }
    assert_eq!(render(true, "{{ lookup('inventory_hostnames', ['a', 'b']) }}").unwrap(), "b,a");
}

#[test]
fn plugins_add_names_and_replace_short_ones() {
    struct Echo;
    impl Plugins for Echo {
        fn has(&self, _: PluginKind, name: &str) -> Result<bool> {
            Ok(matches!(name, "echo" | "upper"))
        }
        fn replaces(&self, _: PluginKind, name: &str) -> bool {
            name == "upper"
        }
        fn call(&self, _: PluginKind, _: &str, _: &Templar, arguments: &[Value], keywords: &Map) -> Result<Value> {
            Ok(arguments.iter().chain(keywords.values()).collect())
        }
    }
    let env = Environment::new(Arc::default(), Arc::default());
    env.add_plugins(Arc::new(Echo));
    let template =
        trusted("{{ 1 | echo(x=2) }} {{ 'a' | upper }} {{ 'a' | ansible.builtin.upper }} {{ lookup('echo', 3) }}");
    assert_eq!(Templar::new(&env, &Map::new()).render(&template).unwrap(), "[1, 2] ['a'] A 3");
}

#[test]
fn settings_allow_extensions_and_broken_conditionals() {
    let settings = [
        ("ANSIBLE_JINJA2_EXTENSIONS", "jinja2.ext.do,jinja2.ext.loopcontrols"),
        ("ANSIBLE_ALLOW_BROKEN_CONDITIONALS", "1"),
    ];
    let config = Config::from_parts(None, settings.map(|(name, value)| (name.into(), value.into()))).unwrap();
    let (env, variables) = (Environment::new(Arc::new(config), Arc::default()), Map::new());
    let templar = Templar::new(&env, &variables);
    let template = "{% set a = [] %}{% for i in range(9) %}{% if i == 1 %}{% continue %}{% elif i == 3 %}{% break %}{% endif %}\
                    {% do a.append(i) %}{% endfor %}{{ a }}";
    assert_eq!(templar.render(&trusted(template)).unwrap().to_string(), "[0, 2]");
    assert!(templar.condition(&trusted("1")).unwrap());
}

#[test]
fn analysis_lists_variables_and_unknown_plugins() {
    let template = "{% set a = b %}{% for i in c | map('nofilter') if i is notest %}{{ a ~ i ~ loop.index ~ range(d) }}{% endfor %}\
                    {{ i ~ lookup('nolookup') | upper }}";
    let analysis = ENVIRONMENT.analyze_template(&template.into()).unwrap();
    assert_eq!(analysis.variables, ["b", "c", "d", "i"]);
    let unknown = analysis.unknown_plugins(&ENVIRONMENT).unwrap();
    assert_eq!(
        unknown.iter().map(|error| error.message().split('\'').nth(1).unwrap()).collect::<Vec<_>>(),
        ["nofilter", "notest", "nolookup"]
    );
    assert!(ENVIRONMENT.analyze_expression(&"a ==".into()).is_err());
}
