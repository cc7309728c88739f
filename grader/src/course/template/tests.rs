use super::*;
use crate::course::config::Group;

fn read(keys: &str) -> Result<Template, String> {
    let group: Group = toml::from_str(&format!("name = 'g'\n{keys}")).unwrap();
    let read = Template::read(&Keys {
        input: group.input.as_ref(),
        is_typed: false,
        args: &group.args,
        values: &group.values,
        tags: &group.tags,
        span: 0..0,
    });
    read.map_err(|(_, cause)| cause)
}

/// Tagged as they would be if the reference had no rule but `year % 400`.
fn draw(keys: &str, count: usize) -> Vec<Trial> {
    let (template, mentions) = (read(keys).unwrap(), Mentions::new("year % 400", ""));
    let mut trials = template.trials(1, count, &mentions);
    trials.truncate(count);
    template.tag(&mut trials, &mentions);
    trials
}

fn numbers(trial: &Trial) -> Vec<i64> {
    trial
        .input
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect()
}

/// Stored grades can be worked out again only while this holds.
#[test]
fn a_seed_gives_the_same_inputs_in_every_version() {
    let keys = "input = '{n} {word} {list}'\n\
        values = { n = '-99..99', word.text = '[a-z]{1,4}', list = { list = '0.0..9.9', length = '0..3' } }";
    let inputs = draw(keys, 4).into_iter().map(|trial| trial.input);
    assert_eq!(
        inputs.collect_vec(),
        ["55 o 0.9 5.2 0.6", "4 z 2.1 9.9", "-1 zza ", "33 phba 0.2"]
    );
}

#[test]
fn edges_ties_and_mentioned_numbers_get_more_than_their_share() {
    let trials = draw(
        "input = '{a} {b}'\nvalues = { a = '1..100000', b = '1..100000' }",
        300,
    );
    let all = trials.iter().map(numbers).collect_vec();
    assert!(all.iter().flatten().all(|n| (1..=100_000).contains(n)));
    let kinds: [fn(i64, i64) -> bool; 7] = [
        |a, _| a == 1,
        |a, _| a == 100_000,
        |a, b| a == b,
        |a, b| (a - b).abs() == 1,
        |a, b| a == 400 || b == 400,
        |a, b| [a, b].iter().any(|n| *n > 400 && n % 400 == 0),
        |a, b| a > 50_000 && b > 50_000,
    ];
    for (place, kind) in kinds.iter().enumerate() {
        let count = all.iter().filter(|own| kind(own[0], own[1])).count();
        assert!(count >= 3, "kind {place} came {count} times");
    }
}

#[test]
fn a_count_fits_its_lines_and_no_lines_leave_no_blank_one() {
    let keys = r#"input = "{rows.length}\n{rows}\nend\n"
        values.rows = { list = "{sign}{digit}", length = "0..3", join = "\n" }
        values.sign = ["+", "-"]
        values.digit = "0..9""#;
    let shape = crate::util::text::regex(r"^(\d)\n((?:[+-]\d\n)*)end\n$");
    let count = |trial: Trial| {
        let found = shape.captures(&trial.input).expect(&trial.input);
        assert_eq!(found[1].parse(), Ok(found[2].lines().count()));
        found[1].to_owned()
    };
    assert_eq!(
        draw(keys, 60)
            .into_iter()
            .map(count)
            .sorted()
            .dedup()
            .collect_vec(),
        ["0", "1", "2", "3"]
    );
}

#[test]
fn a_named_length_holds_for_every_list_also_when_they_are_made_simpler() {
    let keys = "input = '{n} {m} {grid}'\n\
        values = { n = '1..4', m = '1..4', grid = { list = { list = '0..9', length = 'm' }, length = 'n' } }";
    let (template, mentions) = (read(keys).unwrap(), Mentions::default());
    for trial in draw(keys, 20) {
        let simpler = template.simpler(&trial, &mentions).collect_vec();
        let has_fewer_rows = |own: &Trial| numbers(own)[0] < numbers(&trial)[0];
        assert_eq!(simpler.iter().any(has_fewer_rows), numbers(&trial)[0] > 1);
        for own in simpler.iter().chain([&trial]).map(numbers) {
            assert_eq!(
                Ok(own.len()),
                usize::try_from(2 + own[0] * own[1]),
                "{own:?}"
            );
        }
    }
}

#[test]
fn a_text_matches_its_pattern_and_has_nothing_that_a_student_would_not_expect() {
    for pattern in [r"\d+(,\w*)?", r"[^a]{0,5}", r"(ab|ö[ä-å]){2}", r"^.x?$"] {
        let whole = crate::util::text::regex(&format!("^(?:{pattern})$"));
        for trial in draw(&format!("input = '{{t}}'\nvalues.t.text = '{pattern}'"), 50) {
            let is_usual = |one: char| (' '..='~').contains(&one) || pattern.contains(one);
            assert!(
                whole.is_match(&trial.input) && trial.input.chars().all(is_usual),
                "{trial:?}"
            );
        }
    }
}

#[test]
fn a_tag_is_on_just_the_trials_that_it_is_true_of() {
    type Truth = fn(&[i64]) -> bool;
    let three = "input = '{a} {b} {c}'\nvalues = { a = '-500..500', b = '-500..500', c = '-500..500' }\n\
        tags.'a fits' = 'b == 0 || a / b % 2 == 1 && !(c < -1.5)'";
    let list = "input = '{all}'\nvalues.all = { list = '-9..9', length = '0..5' }";
    let cases: [(&str, &str, Truth); 12] = [
        (three, "a is odd", |n| n[0] % 2 != 0),
        (three, "b is not divisible by 400", |n| n[1] % 400 != 0),
        (three, "c is less than 100", |n| n[2] < 100),
        (three, "a equals b", |n| n[0] == n[1]),
        (three, "c is at most a", |n| n[2] <= n[0]),
        (three, "b is the largest", |n| n[1] > n[0].max(n[2])),
        (three, "a fits", |n| {
            n[1] == 0 || (n[0] / n[1] % 2 == 1 && n[2] >= -1)
        }),
        (list, "all is empty", <[i64]>::is_empty),
        (list, "every item of all is negative", |n| {
            !n.is_empty() && n.iter().all(|n| *n < 0)
        }),
        (list, "no item of all is 0", |n| !n.contains(&0)),
        (list, "the last item of all is odd", |n| {
            n.last().is_some_and(|n| n % 2 != 0)
        }),
        (list, "all has a repeated item", |n| !n.iter().all_unique()),
    ];
    let drawn = [three, list].map(|keys| draw(keys, 200));
    for (keys, tag, truth) in cases {
        for trial in &drawn[usize::from(keys == list)] {
            assert_eq!(
                trial.has(&[tag]),
                truth(&numbers(trial)),
                "{tag}: {}",
                trial.input
            );
        }
    }
}

#[test]
fn each_slip_in_a_template_is_named() {
    for (input, values, cause) in [
        (
            "{yaer}",
            "year = '1..9'",
            "`yaer` is not among the `values`; did you mean `year`?",
        ),
        ("{a}", "a = '1..9', b = '1..9'", "the value `b` is not used"),
        ("{a", "a = '1..9'", "this `{` has no pair"),
        (r"{a}\n", "a = '1..9'", "only between double quotes"),
        (
            "{a.length}",
            "a = '1..9'",
            "`a` is a number, and has no length",
        ),
        ("{a}", "a = '1-9'", "which is no range"),
        ("{a}", "a = '9..1'", "starts above its end"),
        ("{a}", "a = []", "which is no range"),
        ("{a}", "a.text = '[a'", "is a bad pattern"),
        ("{a}", "a.txt = 'a'", "has the unknown key `txt`"),
        ("{a}", "a.list = '1..9'", "needs a `length`"),
        (
            "{a}",
            "a = { list = '1..9', length = '-1..2' }",
            "a whole number, 0 or more",
        ),
        (
            "{a}",
            "a = { list = '{a}', length = 2 }",
            "is made of itself",
        ),
        (
            "{a}",
            "a = { list = { text = 'x{999}' }, length = 99 }",
            "more than 10000",
        ),
    ] {
        let said = read(&format!("input = '{input}'\nvalues = {{ {values} }}")).unwrap_err();
        assert!(said.contains(cause), "{said}");
    }
    for (test, cause) in [
        ("n + 1", "true or false"),
        ("m > 1", "has `m`, which is no value"),
        ("n == \"1\"", "cannot work out `n == \"1\"`"),
        ("n > 1 and n < 3", "needs a test such as"),
    ] {
        let said = read(&format!(
            "input = '{{n}}'\nvalues.n = '1..9'\ntags.t = '{test}'"
        ))
        .unwrap_err();
        assert!(said.contains(cause), "{said}");
    }
}
