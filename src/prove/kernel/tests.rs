//! The kernel must agree with the interpreter, accept true laws, and reject every other.

use itertools::{Itertools, iproduct};

use super::{Compiler, Encoding, Fold, Model, Obstacle, VALUE, Verdict};
use crate::game::{Budget, Game, Int, Position, Quantity};
use crate::linear::tests::{generate::Writer, load};
use crate::linear::{Cond, Constraint, System, Term};
use crate::prove::automata::{Automaton, Numeration, State};
use crate::prove::law::{Form, Sequence};

const NIM: &str = "def moves(a, b): return [(k, b) for k in range(a)] + [(a, k) for k in range(b)]";
const WYTHOFF: &str = "def moves(a, b):\n for k in range(1, a + b + 1): yield from [(a - k, b), (a, b - k), (a - k, b - k)]\n\
    def valid(a, b): return a >= 0 <= b";
const LASKER: &str = "def moves(n): return [*range(n), *[split(a, n - a) for a in range(1, n // 2 + 1)]]";
const BELOW_ZERO: &str = "def moves(n): return [n - 2, n - 3]\ndef over(n): return n <= 0";

fn model(source: &str) -> Result<Model, Obstacle> {
    let rules = load(source);
    let system = System::read(&rules, rules.fields().named.len()).unwrap();
    Model::new(&system, rules.convention(), &Cond::Const(true), &Budget::default())
        .unwrap()
        .map(|both| both.0)
}

fn sequence(values: &[i32], period: usize, saltus: i32) -> Form {
    Form::Sequence(
        0,
        Sequence::new(values.iter().map(|&value| Some(value.into())).collect(), period, saltus.into()),
    )
}

fn true_laws() -> [(&'static str, Quantity, Form); 5] {
    let [a, b] = [0, 1].map(Term::var);
    [
        (NIM, Quantity::Outcome, Form::Loss(Cond::equal(&a, &b))),
        (NIM, Quantity::Grundy, Form::Grundy(Term::xor([a, b]))),
        (WYTHOFF, Quantity::Outcome, Form::Beatty { fields: [0, 1], origin: [Int::ZERO; 2], gap: 1 }),
        (LASKER, Quantity::Grundy, sequence(&[0, 1, 2, 4, 3], 4, 4)),
        (BELOW_ZERO, Quantity::Outcome, sequence(&[0, 1, 1, 1, 0], 5, 0)),
    ]
}

/// The automaton with one state's acceptance flipped, or one of its edges led elsewhere.
fn mutant(law: &Automaton, random: &mut fastrand::Rng) -> Automaton {
    let states = law.states() as State;
    let (hit, elsewhere, flips) = (random.u32(..states), random.u32(..=states), random.u8(..3) == 0);
    let digits = law.tracks().iter().map(|_| random.u8(..law.numeration().radix())).collect_vec();
    let step = |&state: &State, read: &[u8]| {
        if !flips && state == hit && read == digits {
            return (elsewhere < states).then_some(elsewhere);
        }
        let spells =
            |symbol| read.iter().enumerate().all(|(index, &digit)| law.digit(symbol, index) == digit);
        law.edges(state).iter().find(|edge| spells(edge.0)).map(|edge| edge.1)
    };
    let accepts = |&state: &State| law.is_accepting(state) != (flips && state == hit);
    Automaton::explore(law.numeration(), law.tracks(), 0, step, accepts, &Budget::default()).unwrap()
}

#[test]
fn proves_true_laws_and_rejects_their_mutants() {
    let (budget, mut random) = (&Budget::default(), fastrand::Rng::with_seed(3));
    for (source, quantity, form) in true_laws() {
        let numeration = form.numeration().unwrap_or(Numeration::BINARY);
        let encoding = Encoding::new(&model(source).unwrap(), numeration, budget).unwrap();
        let law = form.encode(quantity, &mut Compiler::new(numeration, budget)).unwrap();
        let failure = |guess: &Automaton| match encoding.check(guess, quantity, budget).unwrap() {
            Verdict::Proved(_) => None,
            Verdict::FailsAt(position) => Some(position),
        };
        assert_eq!(failure(&law), None, "{source}");
        // The automata of a wrong guess can grow without measure. That proves nothing either.
        let verdicts =
            (0..25).map(|_| mutant(&law, &mut random)).filter(|mutant| *mutant != law).filter_map(|mutant| {
                encoding.check(&mutant, quantity, &Budget::default().with_memory(1 << 20)).ok()
            });
        let refuted = verdicts.map(|verdict| matches!(verdict, Verdict::FailsAt(_))).collect_vec();
        assert!(refuted.len() > 5 && !refuted.contains(&false), "{source}");

        // A law that is wrong at one position, far beyond any table, fails exactly there.
        let far = law.tracks().iter().map(|&track| Int::from(10).pow(20) + track).collect_vec();
        let spoilt = law
            .differences(&Automaton::point(numeration, law.tracks(), &far, budget).unwrap(), budget)
            .unwrap();
        assert_eq!(
            failure(&spoilt).unwrap(),
            far[..law.tracks().iter().filter(|&&track| track != VALUE).count()]
        );
    }
}

#[test]
fn a_guess_of_grundy_values_must_be_total() {
    let (budget, binary) = (&Budget::default(), Numeration::BINARY);
    let encoding = Encoding::new(&model(NIM).unwrap(), binary, budget).unwrap();
    for guess in [Automaton::nothing(binary), Automaton::everything(binary, &[0, 1, VALUE], budget).unwrap()]
    {
        assert!(matches!(encoding.check(&guess, Quantity::Grundy, budget), Ok(Verdict::FailsAt(_))));
    }
}

#[test]
fn refuses_games_in_which_induction_would_be_unsound() {
    let samples = [
        ("def moves(n): return [split(0, n)] if n else []", "for ever"),
        ("def moves(n): return [n - 2] if n != 0 else []", "below zero"),
        ("def moves(n):\n assert n != 10**15\n return range(n)", "line 2 has an `assert`"),
        ("def moves(n): return [(0, 0, 1)[n]] if n > 0 else []", "out of range"),
        ("def moves(n): return [n - 9]\ndef valid(n):\n assert n > -9\n return n >= 0", "`assert`"),
        ("def moves(n): return [n - 9]\ndef over(n):\n assert n > -8\n return n <= 0", "`assert`"),
        ("PLAYERS = 1\ndef moves(n): return range(n)", "two players"),
    ];
    for (source, reason) in samples {
        assert!(model(source).expect_err(source).contains(reason), "{source}");
    }
}

fn encoded(source: &str, losses: &Cond) -> (Encoding, Automaton) {
    let (budget, binary) = (&Budget::default(), Numeration::BINARY);
    let encoding = Encoding::new(&model(source).unwrap(), binary, budget).unwrap();
    (encoding, Compiler::new(binary, budget).compile(losses).unwrap())
}

/// The condition of a `valid` over some fields.
fn condition(fields: &str, text: &str) -> Cond {
    let rules = load(&format!("def moves({fields}): pass\ndef valid({fields}): return {text}"));
    System::read(&rules, rules.fields().named.len()).unwrap().valid.value
}

#[test]
fn in_a_game_with_cycles_the_winner_must_make_progress() {
    // Each guess agrees with the moves everywhere, but only the first two are true: the others' games have draws.
    let samples = [
        (
            "def moves(n): return [m for m in (n - 1, n - 2, n + 1 if n % 3 == 1 else -1) if m >= 0]",
            "n",
            "n % 3 == 0",
            true,
        ),
        (
            "def moves(a, b): return [(k, b) for k in range(a)] + [(a, k) for k in range(b)] + [(b, a)] * (a != b)",
            "a, b",
            "a == b",
            true,
        ),
        ("def moves(n): return [n + 1]", "n", "n % 2 == 0", false),
        ("def moves(n): return [n ^ 1]", "n", "n % 2 == 0", false),
        ("def moves(n): return [n + 1] if n == 10**15 else [n - 1] if n else []", "n", "n % 2 == 0", false),
        (
            "def moves(a, b): return [(k, b) for k in range(a + 2) if k != a] + [(a, k) for k in range(b)]",
            "a, b",
            "a == b",
            false,
        ),
    ];
    for (source, fields, losses, is_true) in samples {
        let (encoding, guess) = encoded(source, &condition(fields, losses));
        let verdict = encoding.check(&guess, Quantity::Outcome, &Budget::default());
        assert_eq!(
            verdict.map(|it| matches!(it, Verdict::Proved(_))).ok(),
            is_true.then_some(true),
            "{source}"
        );
        assert!(encoding.check(&guess, Quantity::Grundy, &Budget::default()).is_err());
    }
}

#[test]
fn a_period_of_a_parameter_is_proved_only_where_it_goes_on_for_ever() {
    const TAKE: &str = "def moves(n, k):\n for d in range(1, min(n, k) + 1): yield n - d, k\n";
    let [n, k] = [0, 1].map(Term::var);
    let fold = Fold { field: 0, heap: n, start: 0.into(), settled: k.clone(), period: &k + 1 };
    let proves = |source: &str, losses: &str, fold: &Fold| {
        let (encoding, guess) = encoded(source, &condition("n, k", losses));
        encoding
            .check_folded(std::slice::from_ref(fold), &guess, Quantity::Outcome, &Budget::default())
            .unwrap()
            .is_some()
    };
    let losses = "n in (0, k + 1, 2 * k + 2, 3 * k + 3)";
    assert!(proves(TAKE, losses, &fold));
    assert!(!proves(TAKE, "n == 0 or n == k + 1 and k != 99", &fold));

    // In each of these the guess is true within the region, and the period is not.
    let changes = [
        " if n == 3 * k + 20: yield 0, k",
        " if n > 3 * k + 9: yield n - k - 1, k",
        " if n > 3 * k + 9: yield n - 1, k + 1",
        " if n > 3 * k + 9: yield -1, k",
        "def valid(n, k): return n != 3 * k + 20",
        "def over(n, k): return n == 3 * k + 20",
        "def last_mover_wins(n, k): return n < 99",
    ];
    for change in changes {
        assert!(!proves(&format!("{TAKE}{change}"), losses, &fold), "{change}");
    }
    let folds = [
        Fold { period: &k + 2, ..fold.clone() },
        Fold { period: k.clone(), ..fold.clone() },
        Fold { period: 0.into(), ..fold.clone() },
        Fold { period: &k + 2, settled: 0.into(), ..fold.clone() },
        Fold { period: &k + 2, start: k.clone(), ..fold.clone() },
        Fold { period: &k + 2, start: &k + 1, ..fold.clone() },
        Fold { period: &fold.heap + 1, ..fold.clone() },
    ];
    for wrong in folds {
        assert!(!proves(TAKE, losses, &wrong), "{wrong:?}");
    }
}

#[test]
fn a_guess_is_mended_only_where_it_first_fails() {
    let up_to = |source: &str, sum: i64| {
        let (encoding, guess) = encoded(source, &condition("n", "n % 2 == 0"));
        encoding.check_up_to(&sum.into(), &guess, Quantity::Outcome, &Budget::default()).unwrap()
    };
    let late = "def moves(n): return [n - 1] * (n > 0) + [0] * (n == 10**9)";
    let proof = up_to(late, 1_000_000_000).unwrap();
    assert!(!proof.is_whole() && !proof.values().contains(&[1_000_000_000.into()]));
    assert!(up_to(late, 1_000_000_001).is_none());
    assert!(up_to("def moves(n): return [n + 1] if n < 10**9 + 1 else []", 500).is_none());
}

#[test]
fn finds_why_play_ends() {
    let samples = [
        (
            "def moves(a, b): return [(a - 1, 2 * b + 5), (a, b - 1)]\ndef valid(a, b): return min(a, b) >= 0",
            "(a, a + b)",
        ),
        ("def moves(n): return [n + 1, 2 * n + 1]\ndef over(n): return n >= 10**9", "max(1000000000 - n, 0)"),
        (
            "def moves(a, b): return [(a + k, b - k) for k in range(1, b - a)] + [(a - k, b + k) for k in range(1, a - b)]",
            "max(a, b)",
        ),
    ];
    for (source, measure) in samples {
        let names = if source.contains("(n)") { ["n"].as_slice() } else { &["a", "b"] };
        let descent = model(source)
            .unwrap()
            .descent
            .unwrap()
            .words(&names.iter().map(|it| it.to_string()).collect_vec());
        assert!(descent.contains(measure), "{descent}");
    }
}

#[test]
fn compiled_conditions_agree_with_the_interpreter() {
    let (budget, mut compared) = (&Budget::default().with_memory(8 << 20), 0);
    for (seed, numeration) in iproduct!(0..120, [Numeration::BINARY, Numeration::FIBONACCI]) {
        let mut writer =
            Writer { has_bits: numeration == Numeration::BINARY, ..Writer::new(seed, &["a", "b"]) };
        let source = format!(
            "def moves(a, b): pass\ndef valid(a, b): return {}",
            writer.condition(1 + u32::from(seed % 3 == 0))
        );
        let rules = load(&source);
        let Ok(set) =
            Compiler::new(numeration, budget).compile(&System::read(&rules, 2).unwrap().valid.value)
        else {
            continue;
        };
        for point in iproduct!(0..9, [0, 1, 2, 3, 5, 8, 33]).map(|(a, b)| [a, b]) {
            let values = set.tracks().iter().map(|&track| Int::from(point[track])).collect_vec();
            assert_eq!(
                set.contains(&values),
                rules.is_valid(&Position::tuple(point), budget).unwrap(),
                "{point:?} {source}"
            );
        }
        compared += 1;
    }
    assert!(compared > 220);
}

#[test]
fn polyhedra_give_the_losses_that_relations_give() {
    const ROOK: &str =
        "def valid(a, b): return a >= 0 <= b\ndef moves(a, b):\n yield from [(k, b) for k in range(a)]\n";
    let changes = [
        " yield from [(a, k) for k in range(b)] + [(a - k, b - k) for k in range(1, a + 1)]",
        " yield from [(a - k, b - m) for k in range(1, a + 1) for m in range(b + 1) if abs(k - m) < 2]",
        " yield from [(a, b - k) for k in range(2, b + 1, 3)]\ndef last_mover_wins(a, b): return b % 2 == 0",
        " yield from [(a - 2 * k, b + k) for k in range(1, a + 1) if k % 3 != 1]\ndef over(a, b): return a == 3",
        " if b: yield a + 1, b // 2",
    ];
    let (budget, mut random) = (&Budget::default(), fastrand::Rng::with_seed(5));
    let wythoff = Form::Beatty { fields: [0, 1], origin: [Int::ZERO; 2], gap: 1 };
    let law = wythoff.encode(Quantity::Outcome, &mut Compiler::new(Numeration::FIBONACCI, budget)).unwrap();
    for source in changes.map(|change| format!("{ROOK}{change}")) {
        let encoding = || Encoding::new(&model(&source).unwrap(), Numeration::FIBONACCI, budget).unwrap();
        let (fast, slow) = (encoding(), encoding().without_polyhedra().expect(&source));
        assert_eq!(fast.ended(budget).unwrap(), slow.ended(budget).unwrap(), "{source}");
        for guess in [law.clone(), mutant(&law, &mut random)] {
            let implied = |it: &Encoding| it.implied(&guess, Quantity::Outcome, &it.domain, budget).unwrap();
            assert_eq!(implied(&fast), implied(&slow), "{source}");
        }
    }
}

#[test]
fn polyhedra_agree_with_their_conditions() {
    let mut compared = 0;
    for seed in 0..400 {
        let text = Writer { has_bits: false, ..Writer::new(seed, &["a", "b"]) }
            .condition(1 + u32::from(seed % 3 == 0));
        let whole = condition("a, b", &text);
        let Some(polyhedra) = whole.polyhedra(&[]) else { continue };
        for point in iproduct!(0..9, [0, 1, 2, 3, 5, 8, 33]).map(|(a, b)| [a, b]) {
            let holds = |it: &Constraint| {
                it.test.passes(it.constant + it.factor(0) * point[0] + it.factor(1) * point[1])
            };
            let said = polyhedra.iter().any(|polyhedron| polyhedron.iter().all(holds));
            assert_eq!(Some(said), whole.at(&point.map(Int::from)), "{point:?}: {text}");
        }
        compared += 1;
    }
    assert!(compared > 200, "{compared}");
}

#[test]
fn what_is_neither_lost_nor_won_is_drawn() {
    let source = "def moves(n): return [n - 1] * (n > 0) + [n] * (n >= 10**12)";
    let (encoding, guess) = encoded(source, &condition("n", "n % 2 == 0 and n < 10**12"));
    let Ok(Verdict::Proved(proof)) = encoding.check(&guess, Quantity::Outcome, &Budget::default()) else {
        panic!("the law is true");
    };
    assert_eq!(*proof.draws(), encoded(source, &condition("n", "n >= 10**12")).1);
    for losses in ["n % 2 == 0", "n % 2 == 0 and n < 10**12 - 2", "n % 2 == 0 and n <= 10**12"] {
        let verdict = encoding.check(
            &encoded(source, &condition("n", losses)).1,
            Quantity::Outcome,
            &Budget::default(),
        );
        assert!(!matches!(verdict, Ok(Verdict::Proved(_))), "{losses}");
    }
}
