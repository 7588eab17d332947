//! Laws with parameters, from the start, far out and in derived numerations, each held against plain search.

use itertools::Itertools;

use super::oracle;
use crate::game::{Budget, Engine, Int, Options, Outcome, Position, Quantity, Range, Value};
use crate::load::{Ruleset, Setup};
use crate::plan::Trial;
use crate::plan::needs::Law;
use crate::plan::routes::Induction;
use crate::prove::{Pattern, PatternQuestion, Scope, Status};

const ONE_TWO_K: &str =
    "def moves(n, k): return [(n - d, k) for d in (1, 2, k) if d <= n]\ndef valid(n, k): return k >= 3";
const BETWEEN: &str = "def moves(n, l, r): return [(n - d, l, r) for d in range(l, min(n, r) + 1)]\ndef valid(n, l, r): return 1 <= l <= r";
const RACE: &str =
    "def moves(n, k, t): return [(n, k, t + d) for d in range(1, k + 1)]\ndef over(n, k, t): return t >= n";
const NO_REPEAT: &str =
    "def moves(n, last=-1): return [(n - d, d) for d in (1, 2, 3) if d <= n and d != last]";
const SIGNS: &str = "def moves(n, who=1): return [(n - d, -who) for d in range(1, min(n, 2 if who == 1 else 3) + 1) if d != 2]";
const LEAD: &str = "def moves(n, lead=0): return [(n - 1, lead + d) for d in (1, -1) if n]\ndef last_mover_wins(n, lead): return lead > 0";
const SWEEP: &str = "def moves(a, b): return [(k, b) for k in range(a)] + [(a, k) for k in range(b)] + [(0, 0)] * (a == b >= FAR)";

fn game(source: &str) -> Ruleset {
    Ruleset::from_source("rules.py", source, &Setup::default()).unwrap()
}

fn asking(value: Quantity) -> Options {
    Options { value: Some(value), ..Options::default() }
}

fn law(source: &str, value: Quantity, ranges: Vec<Range>, up_to: u64) -> Pattern {
    let question = PatternQuestion { ranges, up_to: Some(up_to), ..PatternQuestion::default() };
    game(source).pattern(&question, &asking(value)).unwrap()
}

/// Holds a law against a search at some positions, which must be valid.
fn hold(source: &str, pattern: &Pattern, positions: impl IntoIterator<Item = Vec<i64>>) {
    let (game, plain) = (game(source), Options { engine: Engine::Plain, ..asking(pattern.value) });
    let mut solver = crate::plan::Solver::new(std::slice::from_ref(&game), &plain).unwrap();
    for fields in positions {
        let position = game.fields.gather(fields.iter().map(|&it| it.into()).collect()).unwrap();
        let said = pattern.law.as_ref().unwrap().answer(&position.ints().unwrap(), pattern.value);
        let truth = solver.value(&[crate::solve::Part { game: 0, position }], pattern.value).unwrap();
        assert_eq!(said, Some(truth), "{fields:?}: {:?}", pattern.statement);
    }
}

#[test]
fn a_period_may_depend_on_parameters() {
    let samples = [
        (ONE_TWO_K, Quantity::Outcome, Status::Proved, vec![vec![33], vec![34], vec![45]]),
        (BETWEEN, Quantity::Outcome, Status::Proved, vec![vec![13, 17], vec![2, 40]]),
        (BETWEEN, Quantity::Grundy, Status::Checked, vec![vec![13, 57], vec![2, 40]]),
        (RACE, Quantity::Outcome, Status::Proved, vec![vec![35, 0], vec![3, 70]]),
    ];
    for (source, value, status, rests) in samples {
        let pattern = law(source, value, Vec::new(), 31);
        assert_eq!(pattern.status, status, "{source}");
        let positions = itertools::iproduct!(0..130, &rests).map(|(n, rest)| [&[n], &rest[..]].concat());
        hold(source, &pattern, positions);
    }
}

#[test]
fn values_and_moves_of_charts_and_folds_are_those_of_a_search() {
    let huge = || Position::from(Int::from(10).pow(15));
    let samples = [
        (BETWEEN, vec![huge(), huge(), huge()], vec![3, 7]),
        (NO_REPEAT, vec![huge(), (-1).into()], vec![-1]),
        (SIGNS, vec![huge(), 1.into()], vec![-1]),
        (LEAD, vec![huge(), 0.into()], vec![-2]),
    ];
    for (source, start, rest) in samples {
        let (game, budget) = (game(source), &Budget::default());
        let law = oracle(&Induction, &game, &[Position::tuple(start)], Quantity::Outcome);
        for position in (0..45).map(|n| Position::tuple([&[n], &rest[..]].concat())) {
            let plain = Options { engine: Engine::Plain, ..asking(Quantity::Outcome) };
            let searched = game.solve(std::slice::from_ref(&position), &plain).unwrap();
            let said = law.value(&position, Quantity::Outcome, budget).unwrap();
            assert_eq!(said, searched.outcome.map(Value::Outcome), "{position} in {source}");
            if let Some(moves) = law.winning_moves(&position, 9, budget).unwrap() {
                let wanted = searched.best_moves.unwrap().into_iter().map(|it| it.to).collect_vec();
                assert_eq!(moves.into_iter().map(|it| it.to).collect_vec(), wanted, "{position} in {source}");
            }
        }
    }
}

#[test]
fn a_default_means_from_the_start() {
    let pattern = law(SIGNS, Quantity::Outcome, Vec::new(), 255);
    assert_eq!(pattern.status, Status::Proved);
    assert!(pattern.statement.as_ref().unwrap().starts_with("For who = 1: "));
    hold(SIGNS, &pattern, (0..400).map(|n| vec![n, 1]));
}

#[test]
fn a_slice_that_play_leaves_is_tabulated_alone() {
    let source = "def moves(n, p=1): return [(n, p * k) for k in (2, 9)]\ndef over(n, p): return p >= n\ndef valid(n, p): return p >= 1";
    let (game, slice) = (game(source), vec![(1, 1.into())]);
    let scope =
        Scope { slice, at_least: vec![1..=600, 1..=1], up_to: Some(600), ..Scope::whole(game.names(2)) };
    let options = Options { budget: Budget::default().with_memory(4 << 20), ..asking(Quantity::Outcome) };
    let pattern = Trial::new(&options).best_law(&game, &Law { scope, value: options.value }).unwrap();
    assert_eq!((pattern.checked_to, &pattern.method[..]), (Some(600), "a table of 601 positions"));
}

#[test]
fn a_part_that_is_repeated_very_often_counts_by_its_parity() {
    let source = |count: u64| {
        format!("def moves(n): return [n - 1] * (n > 0) + [split(*[n // 2] * {count})] * (n > 0 == n % 2)")
    };
    for (many, few) in [(999_999_999, 3), (1_000_000_000, 2)] {
        let pattern = law(&source(many), Quantity::Grundy, Vec::new(), 4095);
        assert_eq!(pattern.status, Status::Proved);
        hold(&source(few), &pattern, (0..200).map(|n| vec![n]));
    }
}

#[test]
fn a_law_may_change_far_out() {
    let far = game(&format!("FAR = 10**9\n{SWEEP}"));
    let question = PatternQuestion {
        claim: Some("loss == (a == b)".into()),
        up_to: Some(31),
        ..PatternQuestion::default()
    };
    let verdict = far.pattern(&question, &Options::default()).unwrap();
    assert_eq!(verdict.counterexample, Some(Position::tuple([1_000_000_000, 1_000_000_000])));
    let start = Position::tuple([Int::from(10).pow(18), Int::from(10).pow(18) + 1]);
    let said = oracle(&Induction, &far, std::slice::from_ref(&start), Quantity::Outcome).value(
        &start,
        Quantity::Outcome,
        &Budget::default(),
    );
    assert_eq!(said.unwrap(), Some(Value::Outcome(Outcome::Loss)));
}

#[test]
fn says_laws_in_the_terms_of_numerals() {
    let samples = [
        (
            "def moves(n): return [n - 1, n // 2] if n else []",
            "written in base 2, ends in an odd number of zeros",
        ),
        (
            "def moves(n): return [n // 2, n // 3, n // 4] if n else []",
            "has a number of digits that is 0 modulo 3",
        ),
        (
            "def moves(a, b): return [(k, b) for k in range(a // 2 + 1) if a] + [(a, k) for k in range(b // 2 + 1) if b]",
            "the numerals of (a, b) in base 2 have one length",
        ),
        (
            "def moves(n, cap): return [(n - k, k) for k in range(1, min(n, cap) + 1)]",
            "cap is less than the lowest place",
        ),
    ];
    for (source, words) in samples {
        let width = game(source).fields.named.len();
        let pattern = law(source, Quantity::Outcome, Vec::new(), if width == 1 { 1023 } else { 63 });
        assert!(pattern.statement.as_ref().unwrap().contains(words), "{pattern:?}");
        hold(source, &pattern, (0..300).map(|n| [n, n * 7 % 41][..width].to_vec()));
    }
}

#[test]
fn derives_a_numeration_from_the_losses() {
    let source = "def moves(a, b):\n for k in range(1, a + b + 1): yield from [(a - k, b), (a, b - k), (a - k, b - k), (a - k, b - k - 1)]\n\
        def valid(a, b): return a >= 0 <= b";
    let pattern = law(source, Quantity::Outcome, Vec::new(), 127);
    assert_eq!(pattern.status, Status::Proved);
    assert!(
        pattern.statement.as_ref().unwrap().contains("a = floor(sqrt(3) k) and b = a + 2 k"),
        "{pattern:?}"
    );
    let k = Int::from(10).pow(20);
    let a = (&k * &k * 3u8).sqrt();
    assert_eq!(pattern.law.unwrap().value(&[a.clone(), a + k * 2u8]), Some(Int::ZERO));
}

#[test]
fn derives_a_numeration_from_a_substitution() {
    let source = "def moves(a, b):\n for k in range(2, a + b + 1, 2): yield from [(a - k, b), (a, b - k)]\n \
        for k in range(1, a + 1): yield from [(a - k, b - m) for m in range(1, b + 1) if abs(k - m) < 3]\n\
        def valid(a, b): return a >= 0 <= b";
    let pattern = law(source, Quantity::Outcome, Vec::new(), 63);
    assert!(
        pattern.status == Status::Proved && pattern.method.contains("places (1, 5, 23, 107"),
        "{pattern:?}"
    );
    assert!(pattern.notes[1].contains("Along b / a = 4.645751: "), "{pattern:?}");
    hold(source, &pattern, itertools::iproduct!(0..18, 0..80).map(|(a, b)| vec![a, b]));
}

#[test]
fn outcomes_may_depend_on_differences_alone() {
    let source = "def moves(a, b, c): return [(a + k, b - k, c) for k in range(1, (b - a) // 2 + 1)] + [(a, b + 1, c - 1)]\n\
        def valid(a, b, c): return 0 <= a <= b <= c";
    let pattern = law(source, Quantity::Outcome, Vec::new(), 63);
    assert_eq!(pattern.status, Status::Proved);
    hold(source, &pattern, itertools::iproduct!(0..12, 0..12).map(|(b, c)| vec![70, 70 + b, 70 + b + c]));
}

#[test]
fn a_law_may_have_draws() {
    let source = "def moves(a, b): return [(k, b) for k in range(a)] + [(a, k) for k in range(b)] + [(b, a)] * (min(a, b) > 4)";
    let pattern = law(source, Quantity::Outcome, Vec::new(), 31);
    assert!(
        pattern.statement.as_ref().unwrap().ends_with("play is drawn exactly when min(a, b) >= 5."),
        "{pattern:?}"
    );
    hold(source, &pattern, itertools::iproduct!(0..9, 30..40).flat_map(|(a, b)| [vec![a, b], vec![a, a]]));
    let verdict = |claim: String| {
        let question = PatternQuestion { claim: Some(claim), up_to: Some(15), ..PatternQuestion::default() };
        game(source).pattern(&question, &Options::default()).unwrap()
    };
    assert_eq!(verdict(pattern.formula.unwrap()).status, Status::Proved);
    // This is true, but what is not lost need not be won.
    let (losses, drawn) = ("loss == (a == b <= 4)", Position::tuple([7, 9]));
    assert!(verdict(losses.into()).emit(crate::Language::Python).is_err());
    let mut solver = crate::plan::Solver::new(&[game(source)], &Options::default()).unwrap();
    let parts = [crate::solve::Part { game: 0, position: drawn }];
    assert_eq!(solver.assume(losses, &parts).unwrap().status, Status::Proved);
    assert_eq!(solver.value(&parts, Quantity::Outcome).unwrap(), Value::Outcome(Outcome::Draw));
    let far = verdict("win == (a != b and (min(a, b) < 5 or a == 10**9))".into());
    assert_eq!(far.counterexample, Some(Position::tuple([1_000_000_000, 5])));
}

#[test]
fn far_constants_may_be_periods_and_borders() {
    let samples = [
        "def moves(a, b): return [(a - k, b) for k in range(1, min(a, FAR) + 1)] + [(a, b - 1)] * (b > 0)",
        "def moves(a, b): return [(a - 2, b - 1), (a - 1, b - 2)] + [(a - 1, b)] * (a + b > FAR)\ndef valid(a, b): return a >= 0 <= b",
    ];
    for source in samples.map(|rules| format!("FAR = 150\n{rules}")) {
        let pattern = law(&source, Quantity::Outcome, Vec::new(), 31);
        assert!(pattern.status == Status::Proved && pattern.formula.is_some(), "{pattern:?}");
        hold(&source, &pattern, itertools::iproduct!(140..165, [0, 1, 7, 140, 151]).map(|(a, b)| vec![a, b]));
    }
}

#[test]
fn a_guess_that_fails_far_out_is_not_reported_in_another_numeration() {
    let source = "def moves(a, b): return [(k, b) for k in range(a)] + [(a, k) for k in range(b)] + [(a - 10**9, b - 10**9)]\n\
        def valid(a, b): return a >= 0 <= b";
    let pattern = law(source, Quantity::Outcome, Vec::new(), 15);
    assert_eq!((pattern.status, pattern.statement), (Status::None, None));
}

#[test]
fn a_law_speaks_of_the_positions_that_no_table_has_seen_to_be_valid() {
    let samples = [
        ("def moves(n): return [n] if n % 2 else [0] * (n == 3000000)", vec![3_000_000]),
        (
            "def moves(n): return [1] * (n % 2 == 0)\ndef valid(n): return n % 2 == 1 or n >= 3000000",
            vec![3_000_000],
        ),
        (
            "def moves(n, t): return [(0, 0)] if t == 2 else [(n - 1, t)] * (n > 0)\n\
             def valid(n, t): return t < 2 or t == 2 and n >= 3000000",
            vec![3_000_000, 2],
        ),
    ];
    for (source, far) in samples {
        let pattern = law(source, Quantity::Outcome, Vec::new(), 255);
        assert_eq!(pattern.status, Status::Proved);
        assert!(!pattern.statement.as_ref().unwrap().contains("always"), "{pattern:?}");
        hold(source, &pattern, [far]);
    }
}

#[test]
fn nothing_is_proved_of_no_position() {
    let question = PatternQuestion { up_to: Some(20), ..PatternQuestion::default() };
    let error = game("def moves(n): return range(n)\ndef valid(n): return n < 0")
        .pattern(&question, &Options::default());
    assert!(error.unwrap_err().message().contains("is valid"));
}
