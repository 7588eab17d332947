//! Holds the symbolic reading against the interpreter.

pub(crate) mod generate;

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use num_integer::Integer;

use self::generate::Writer;
use super::{Atom, Clause, Cond, Loop, System, Term, Var};
use crate::game::{Budget, Game, Int, Moves, Position};
use crate::rules::Rules;

type Values = BTreeMap<Var, Int>;

pub(crate) fn load(source: &str) -> Rules {
    Rules::load("rules.py", source, &[], false, &Budget::default())
        .unwrap_or_else(|error| panic!("{error}\n{source}"))
}

fn number(term: &Term, values: &Values) -> Int {
    let of = |term: &Term| number(term, values);
    let atom = |atom: &Atom| match atom {
        Atom::Var(var) => values[var].clone(),
        Atom::Div(term, divisor) => of(term).div_floor(divisor),
        Atom::Mod(term, modulus) => of(term).mod_floor(modulus),
        Atom::Min(pair) => of(&pair[0]).min(of(&pair[1])),
        Atom::Max(pair) => of(&pair[0]).max(of(&pair[1])),
        Atom::Xor(terms) => terms.iter().fold(Int::ZERO, |xor, term| xor ^ of(term)),
        Atom::If(choice) => of(if holds(&choice.0, values) { &choice.1 } else { &choice.2 }),
        Atom::Grundy(_) => unreachable!("rules ask for no Grundy value"),
    };
    term.parts().iter().map(|(each, factor)| atom(each) * factor).sum::<Int>() + term.constant()
}

fn holds(condition: &Cond, values: &Values) -> bool {
    match condition {
        Cond::Const(known) => *known,
        Cond::Zero(term) => number(term, values) == Int::ZERO,
        Cond::NotNegative(term) => number(term, values) >= Int::ZERO,
        Cond::Not(inner) => !holds(inner, values),
        Cond::And(all) => all.iter().all(|each| holds(each, values)),
        Cond::Or(any) => any.iter().any(|each| holds(each, values)),
        Cond::Exists(inside) => rounds(&inside.0, values).iter().any(|values| holds(&inside.1, values)),
        Cond::Is(..) => unreachable!("rules ask for no fact"),
    }
}

fn rounds(each: &Loop, values: &Values) -> Vec<Values> {
    let all = std::iter::successors(Some(number(&each.start, values)), |value| Some(value + &each.step));
    let reached = all.take_while(|value| holds(&each.reaches(&value.clone().into()), values));
    reached.map(|value| values.clone().into_iter().chain([(each.var, value)]).collect()).collect()
}

/// Runs clauses that share their first `depth` loops.
fn run(clauses: &[Clause], depth: usize, values: &Values, moves: &mut Vec<Vec<Vec<Int>>>) {
    for group in
        clauses.chunk_by(|a, b| a.loops.get(depth).is_some() && a.loops.get(depth) == b.loops.get(depth))
    {
        match group[0].loops.get(depth) {
            Some(each) => rounds(each, values).iter().for_each(|values| run(group, depth + 1, values, moves)),
            None if holds(&group[0].guard, values) => {
                moves.push(
                    group[0]
                        .parts
                        .iter()
                        .map(|part| part.iter().map(|term| number(term, values)).collect())
                        .collect(),
                );
            }
            None => {}
        }
    }
}

/// Wherever no fault holds, the interpreter must give the same moves in the same order.
fn compare(source: &str, rules: &Rules, system: &System) {
    for point in (0..system.width).map(|_| -1..6).multi_cartesian_product() {
        let values: Values = point.iter().map(|&value| Int::from(value)).enumerate().collect();
        let position = rules.fields().gather(point.into_iter().map(Position::from).collect()).unwrap();
        if system.moves.faults.iter().any(|fault| holds(&fault.when, &values)) {
            continue;
        }
        let (mut read, mut given) = (Vec::new(), Moves::default());
        run(&system.moves.value, 0, &values, &mut read);
        rules
            .moves(&position, &mut given, &Budget::default())
            .unwrap_or_else(|error| panic!("{error}\n{source}"));
        if system.ascending {
            read = read.into_iter().sorted().dedup().collect();
        }
        let ints = |part: &Position| {
            part.items()
                .unwrap_or(std::slice::from_ref(part))
                .iter()
                .map(|it| it.as_int().unwrap().into_owned())
                .collect_vec()
        };
        assert_eq!(
            read,
            given.iter().map(|parts| parts.iter().map(ints).collect_vec()).collect_vec(),
            "at {position}:\n{source}"
        );
    }
}

#[test]
fn reads_the_usual_ways_to_write_moves() {
    let samples = [
        (
            1,
            "def moves(n):\n    yield from range(n)\n    for a in range(1, n // 2 + 1):\n        yield split(a, n - a)",
        ),
        (
            1,
            "CODE = '0.137'\ndef moves(n):\n    for k, d in enumerate(map(int, CODE[2:]), 1):\n        if d & 2 and '13' in CODE:\n            yield n - k - len(CODE) + int(CODE[-1])",
        ),
        (1, "def moves(n):\n    return filter(lambda k: k % 3, map(lambda k: n - 2 * k, range(1, n)))"),
        (
            3,
            "from itertools import permutations\ndef moves(*h):\n    for i, (a, b) in enumerate(permutations(h, 2), start=h[0]):\n        yield [sum(it, i) for it in zip(h, (a, b, 1), range(5))]",
        ),
        (1, "def moves(n):\n    return [split(*[n // 2] * 3)] * (n % 2 == 0) + 2 * [n - 1]"),
        (
            1,
            "def moves(n):\n    return ([n - 2] if n > 4 else []) + [n - 1] + ([] if n % 3 else [*range(n)])",
        ),
        (1, "def moves(n):\n    return {n - 1, n // 2, *range(n - 4)}"),
        (1, "S = {4, 1}\ndef moves(n):\n    return [n - k if k % 2 else split() for k in S if k <= n]"),
        (
            1,
            "def moves(n):\n    for k in range(1, 50):\n        if k > n:\n            break\n        yield n - k",
        ),
        (1, "def moves(n):\n    return [n - k * k for k in range(100) if k * k < n]"),
        (1, "def moves(n):\n    k = n\n    while k > 1:\n        yield k\n        k -= 3"),
        (
            1,
            "T = {0: [1], 1: [2, 3]}\ndef moves(n):\n    if n > 0:\n        return [n - k for k in T[n & 1]]",
        ),
        (
            2,
            "def moves(a, b=1):\n    yield (a - 1,)\n    yield sorted([a, b], reverse=True)\n    yield divmod(a - b, 3)",
        ),
        (
            2,
            "def moves(a, b):\n    def less(x, by=1):\n        return x - by - b\n    yield less(a), less(by=2, x=b)",
        ),
        (
            2,
            "from itertools import product\ndef moves(h):\n    a, b = h\n    return product(range(a), (b, 0), )",
        ),
        (
            3,
            "def moves(*h):\n    for i, n in enumerate(h):\n        for x in range(n):\n            yield h[:i] + (x,) + h[i + 1 :]",
        ),
        (
            3,
            "def moves(*h):\n    for i in range(len(h)):\n        for k in range(h[i]):\n            new = list(h)\n            new[i] -= k\n            yield new",
        ),
    ];
    for (width, source) in samples {
        let rules = load(source);
        let system = System::read(&rules, width).unwrap_or_else(|refusal| panic!("{refusal}\n{source}"));
        assert!(!system.moves.value.is_empty());
        compare(source, &rules, &system);
    }
}

#[test]
fn reads_the_views_of_a_constant_dict() {
    let source = "COST = {1: 3, 4: 0}\ndef moves(a, b):\n    yield from [(a - x, b - y) for x, y in COST.items()]\n    \
        for x in COST.keys(): yield a - x, sum(COST.values())\n";
    let rules = load(source);
    compare(source, &rules, &System::read(&rules, 2).unwrap());
}

#[test]
fn refuses_what_it_cannot_follow_with_the_line() {
    let samples = [
        ("yield n * n", "a product of two variables"),
        ("yield n / 2", "a `/`"),
        ("yield 5 % n", "a division by a variable"),
        ("t = 0\n    for k in range(n): t += 1; yield t", "a loop carries along"),
        ("for k in range(n): pass\n    yield k", "a loop carries along"),
        ("g = (k for k in range(n))\n    yield from g\n    yield from g", "an iterator that is kept"),
        ("x = []; y = x; y.append(n)\n    yield from x", "may be shared"),
        ("x = [0]\n    for k in range(n): x.append(x[-1] + 1)\n    yield from x", "may be shared"),
        ("t = 0\n    for x in (k + t for k in (1, 2)): t = 5; yield x", "what its generator reads"),
        ("for k in {n, 3}: yield k", "a set whose order"),
        ("yield from moves(n - 1)", "a recursion"),
        ("for _ in range(30): n = max(n, n % 7) + n\n    yield n", "grows too large"),
        ("yield gain(1, n)", "a call of `gain`"),
    ];
    for (body, reason) in samples {
        let refusal =
            System::read(&load(&format!("def moves(n):\n    {body}\n")), 1).expect_err(body).to_string();
        assert!(refusal.starts_with("line ") && refusal.contains(reason), "{body}: {refusal}");
    }
}

#[test]
fn generated_rules_are_read_exactly_or_refused() {
    let styles = [("yield @", "return", "yield (0, 0)"), ("found.append(@)", "return found", "return found")];
    let mut read = 0;
    for (seed, (offer, leave, last)) in iproduct!(0..350, styles) {
        let body = Writer::new(seed, &["a", "b", "t"]).block(2, false, offer, leave);
        let source = format!(
            "def moves(a, b):\n    found, t = 0, 1\n    found = []\n    if a > 2:\n        u = b\n{body}\n    {last}\n"
        );
        let rules = load(&source);
        if let Ok(system) = System::read(&rules, 2) {
            compare(&source, &rules, &system);
            read += 1;
        }
    }
    assert!(read > 350, "only {read} were read");
}

#[test]
fn what_is_printed_reads_back_the_same() {
    let names = ["a", "b"].map(String::from);
    let read = |text: &str| {
        System::read(&load(&format!("def moves(a, b): pass\ndef over(a, b): return {text}")), 2)
            .unwrap()
            .over
            .value
    };
    for seed in 0..300 {
        let first = read(&Writer::new(seed, &["a", "b"]).condition(2));
        let (text, second) = (first.python(&names), read(&first.python(&names)));
        for (a, b) in iproduct!(-2..5, -2..5) {
            let values = Values::from([(0, a.into()), (1, b.into())]);
            assert_eq!(holds(&first, &values), holds(&second, &values), "{text}");
        }
    }
}
